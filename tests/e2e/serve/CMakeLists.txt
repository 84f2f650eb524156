akin_test(serve_test
  SOURCES config_test.cc fixture.cc limits_test.cc replicas_test.cc security_test.cc
          telemetry_test.cc
  LIBRARIES akin_client akin_health_proto akin_process nlohmann_json::nlohmann_json)
target_link_options(serve_test PRIVATE LINKER:--wrap=getaddrinfo) # See replicas_test.cc.
