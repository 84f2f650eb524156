target_sources(akin_server PRIVATE service.cc)
