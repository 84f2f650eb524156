akin_test(index_e2e_test SOURCES index_test.cc LIBRARIES akin_process)
