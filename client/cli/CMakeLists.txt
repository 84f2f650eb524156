find_package(CLI11 CONFIG REQUIRED)

add_executable(akin
  column_map.cc command.cc comparison.cc connection.cc evaluate.cc explain.cc flags.cc group.cc
  index.cc input.cc lookup.cc main.cc output.cc search.cc serve.cc text.cc tune.cc)
target_link_libraries(akin PRIVATE akin_client akin_index akin_server akin_table CLI11::CLI11)
target_compile_definitions(akin PRIVATE AKIN_VERSION="${PROJECT_VERSION}")
set_target_properties(akin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
akin_embed(akin ${PROJECT_BINARY_DIR}/proto/akin.binpb)
