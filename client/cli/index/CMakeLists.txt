target_sources(akin PRIVATE index.cc tune.cc)
