add_library(akin_store_fixture firms.cc)
target_link_libraries(akin_store_fixture PUBLIC akin_index_store GTest::gmock SQLite::SQLite3)
target_compile_options(akin_store_fixture PRIVATE -O0)
target_compile_definitions(akin_store_fixture PUBLIC AKIN_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")

add_library(akin_history history.cc)
target_link_libraries(akin_history PUBLIC akin_index_entities GTest::gmock)
target_compile_options(akin_history PRIVATE -O0)

akin_test(store_test
  SOURCES changes_test.cc concurrency_test.cc entities_test.cc kinds_test.cc rebuild_test.cc
          store_test.cc
  LIBRARIES akin_store_fixture)

akin_test(store_damage_test SOURCES damage_test.cc LIBRARIES akin_store_fixture)

akin_test(store_fault_test
  SOURCES fault_test.cc faulty_disk.cc history_test.cc
  LIBRARIES akin_history akin_store_fixture ${CMAKE_DL_LIBS})
