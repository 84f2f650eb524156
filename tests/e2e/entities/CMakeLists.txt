akin_test(entities_e2e_test
  SOURCES decide_test.cc entities_test.cc example_test.cc jobs_test.cc matching_test.cc
          review_test.cc
  LIBRARIES akin_process akin_table)
