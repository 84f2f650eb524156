# Its CMake package would ask for the headers of the libraries that it uses.
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-pull)

add_library(akin_server
  call.cc config.cc doubts.cc gate.cc listener.cc log.cc matching_service.cc metrics.cc observer.cc
  ports.cc replies.cc requests.cc server.cc settings.cc synonym_lists.cc tls.cc tokens.cc yaml.cc)
target_link_libraries(akin_server
  PUBLIC akin_base akin_proto
  PRIVATE akin_fields akin_health_proto akin_index_grouping akin_index_store akin_index_tune akin_table gRPC::grpc++_reflection nlohmann_json::nlohmann_json
          OpenSSL::Crypto PkgConfig::prometheus absl::time yaml-cpp)

set(lists companies.csv english-addresses.csv korean-addresses.csv)
list(TRANSFORM lists PREPEND ${PROJECT_SOURCE_DIR}/synonyms/)
akin_embed(akin_server ${lists})

add_subdirectory(admin)
akin_unity(akin_server)
set_target_properties(akin_server PROPERTIES UNITY_BUILD_BATCH_SIZE 18)
