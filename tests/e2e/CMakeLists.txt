akin_test(e2e_test
  SOURCES evaluate_test.cc group_test.cc index_test.cc lookup_test.cc process.cc report_test.cc
          serve_test.cc terminal_test.cc
  LIBRARIES akin_display)
target_compile_definitions(e2e_test PRIVATE AKIN_PROGRAM="$<TARGET_FILE:akin>")
add_dependencies(e2e_test akin)
