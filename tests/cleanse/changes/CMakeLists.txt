akin_test(changes_test SOURCES captured_test.cc compared_test.cc
          LIBRARIES akin_process akin_test_postgres)
