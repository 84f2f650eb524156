add_library(akin_ledger ledger.cc)
target_link_libraries(akin_ledger PUBLIC akin_client akin_process)
target_compile_options(akin_ledger PRIVATE -O0)

akin_test(kill_test SOURCES history_test.cc kill_test.cc LIBRARIES akin_history akin_ledger)
akin_test(live_test SOURCES live_test.cc LIBRARIES akin_ledger)
