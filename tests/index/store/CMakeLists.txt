find_package(SQLite3 REQUIRED)
akin_test(store_test SOURCES store_test.cc LIBRARIES akin_store SQLite::SQLite3)
