target_sources(akin PRIVATE
  building.cc changing.cc describing.cc housekeeping.cc index.cc reference.cc tune.cc watch.cc)
