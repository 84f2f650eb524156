# What shows people what happened. It needs no protobuf, and so builds quickly.
add_library(akin_display
  progress.cc report/group_report.cc report/html.cc report/lookup_report.cc report/parts.cc text.cc)
target_link_libraries(akin_display PUBLIC akin_client PRIVATE ICU::uc)
akin_embed(akin_display ${CMAKE_CURRENT_SOURCE_DIR}/report/report.css)

add_library(akin_frontend
  column_map.cc comparison.cc flags.cc group.cc input.cc lookup.cc output.cc parameters.cc search.cc)
target_link_libraries(akin_frontend PUBLIC akin_client akin_display akin_table PRIVATE akin_fields)
akin_embed(akin_frontend ${PROJECT_BINARY_DIR}/proto/akin.binpb)
