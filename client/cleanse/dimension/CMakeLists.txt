target_sources(akin_cleanse PRIVATE compare.cc design.cc dimension.cc merge.cc phrases.cc schema.cc)
