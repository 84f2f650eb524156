add_library(akin_server
  call.cc doubts.cc matching_service.cc replies.cc requests.cc server.cc
  synonym_lists.cc)
target_link_libraries(akin_server
  PUBLIC akin_base akin_proto
  PRIVATE akin_health_proto akin_store gRPC::grpc++_reflection)

set(lists companies.csv english-addresses.csv korean-addresses.csv)
list(TRANSFORM lists PREPEND ${PROJECT_SOURCE_DIR}/synonyms/)
akin_embed(akin_server ${lists})

add_subdirectory(admin)
