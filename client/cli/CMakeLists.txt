find_package(CLI11 CONFIG REQUIRED)

# What shows people what happened. It needs no protobuf, and so builds quickly.
add_library(akin_display
  progress.cc report/group_report.cc report/html.cc report/lookup_report.cc report/parts.cc text.cc)
target_link_libraries(akin_display PUBLIC akin_client PRIVATE ICU::uc)
akin_embed(akin_display ${CMAKE_CURRENT_SOURCE_DIR}/report/report.css)

add_executable(akin
  column_map.cc command.cc comparison.cc connection.cc evaluate.cc explain.cc flags.cc group.cc
  input.cc lookup.cc main.cc output.cc search.cc health.cc remote.cc serve.cc)
target_link_libraries(akin
  PRIVATE akin_client akin_display akin_index akin_server akin_table CLI11::CLI11)
target_compile_definitions(akin PRIVATE AKIN_VERSION="${PROJECT_VERSION}")
set_target_properties(akin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
akin_embed(akin ${PROJECT_BINARY_DIR}/proto/akin.binpb)

add_subdirectory(index)
