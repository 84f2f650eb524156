akin_test(index_test
  SOURCES blocks_test.cc change_test.cc group_test.cc lookup_test.cc rows_test.cc search_test.cc tune_test.cc
  LIBRARIES akin_tools_synthetic)
