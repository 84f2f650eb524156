# Runs the akin program, for the tests here and in other folders.
add_library(akin_process process.cc)
target_link_libraries(akin_process PUBLIC akin_base GTest::gmock)
target_compile_definitions(akin_process PRIVATE AKIN_PROGRAM="$<TARGET_FILE:akin>" AKIN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(akin_process PRIVATE -O0)
add_dependencies(akin_process akin)

akin_test(e2e_test
  SOURCES evaluate_test.cc group_test.cc joined_test.cc kinds_test.cc lookup_test.cc
          report_test.cc serve_test.cc terminal_test.cc
  LIBRARIES akin_cleanse_report akin_process)

add_subdirectory(entities)
add_subdirectory(faults)
add_subdirectory(index)
add_subdirectory(serve)
