akin_test(table_test SOURCES csv_test.cc LIBRARIES akin_table)
