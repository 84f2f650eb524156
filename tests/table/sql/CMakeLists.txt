execute_process(COMMAND pg_config --bindir OUTPUT_VARIABLE postgres_programs
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)

add_library(akin_test_postgres postgres_server.cc spawn.cc)
target_compile_definitions(akin_test_postgres PRIVATE AKIN_POSTGRES_PROGRAMS="${postgres_programs}")
target_compile_options(akin_test_postgres PRIVATE -O0)
akin_unity(akin_test_postgres)
target_link_libraries(akin_test_postgres PUBLIC akin_table GTest::gmock PRIVATE PkgConfig::libpq)

akin_test(sql_test
  SOURCES address_test.cc mariadb_server.cc mariadb_test.cc round_trip_test.cc tables_test.cc
  LIBRARIES akin_test_postgres)
if(AKIN_SERVICE)
  akin_test(sql_command_test SOURCES command_test.cc LIBRARIES akin_process akin_test_postgres)
  akin_pytest(sql_server_test test_sql_server.py)
endif()
