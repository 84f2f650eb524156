akin_test(table_test
          SOURCES append_test.cc compression_test.cc csv_test.cc jsonl_test.cc replace_test.cc
                  round_trip_test.cc xlsx_test.cc
          LIBRARIES akin_table PkgConfig::libzip)

add_subdirectory(sql)
add_subdirectory(capture)
