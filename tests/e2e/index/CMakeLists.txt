akin_test(index_e2e_test SOURCES api_test.cc changes_test.cc index_test.cc
  LIBRARIES akin_client akin_process)
akin_test(tuning_e2e_test SOURCES pairs_test.cc provisional_test.cc suggest_test.cc LIBRARIES akin_process)
akin_test(maintain_e2e_test SOURCES maintain_test.cc LIBRARIES akin_process akin_test_postgres)
akin_test(sources_e2e_test SOURCES outage_test.cc sources_test.cc
  LIBRARIES akin_process akin_test_postgres)
