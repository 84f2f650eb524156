akin_test(workspace_test SOURCES workspace_test.cc LIBRARIES akin_cleanse_workspace)

# The sanitizers' presets leave out the tests that have "Browser" in their names.
add_test(NAME console_Browser_test COMMAND ${NPM} test
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(console_Browser_test PROPERTIES TIMEOUT 900
  ENVIRONMENT AKIN_BUILD=${PROJECT_BINARY_DIR})
