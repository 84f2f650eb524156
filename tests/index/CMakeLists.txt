akin_test(index_test
  SOURCES accuracy_test.cc blocks_test.cc change_test.cc explain_test.cc group_test.cc
          joined_columns_test.cc kinds_test.cc large_table_test.cc lookup_test.cc rows_test.cc
          search_test.cc slips_test.cc tune_test.cc
  LIBRARIES akin_tools_synthetic)
akin_test(assignment_test SOURCES assignment_test.cc LIBRARIES akin_index_assignment)
akin_test(merge_test SOURCES merge_test.cc LIBRARIES akin_index_merge)
akin_test(any_text_test SOURCES any_text_test.cc LIBRARIES akin_index_grouping absl::strings)
akin_test(suggest_test SOURCES suggest_test.cc LIBRARIES akin_index_suggest absl::strings)
akin_test(tune_decisions_test SOURCES tune_decisions_test.cc LIBRARIES akin_tools_synthetic)
add_subdirectory(entities)
