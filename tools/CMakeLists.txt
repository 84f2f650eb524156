find_package(yaml-cpp CONFIG REQUIRED)

add_library(akin_task task.cc)
target_link_libraries(akin_task PUBLIC akin_index akin_table PRIVATE yaml-cpp)
