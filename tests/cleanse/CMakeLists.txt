akin_test(cleanse_test
  SOURCES audit_test.cc expression_test.cc
  LIBRARIES akin_cleanse_steps)
akin_test(job_test
  SOURCES check_test.cc example_test.cc masking_test.cc match_test.cc outputs_test.cc run_test.cc
          script_test.cc steps_test.cc
  LIBRARIES akin_process akin_test_postgres nlohmann_json::nlohmann_json)

add_subdirectory(changes)
add_subdirectory(dimension)
