find_package(yaml-cpp CONFIG REQUIRED)

add_library(akin_task invented.cc invented_task.cc task.cc)
target_link_libraries(akin_task PUBLIC akin_index akin_table PRIVATE yaml-cpp)

add_executable(akin_fit fit.cc fit_grouping.cc fit_lookup.cc)
target_link_libraries(akin_fit PRIVATE akin_task absl::flags absl::flags_parse)
