akin_test(capture_test
  SOURCES change_log_test.cc postgres_test.cc random_test.cc sqlite_test.cc subscription_test.cc
  LIBRARIES akin_table_capture akin_test_postgres)
