enable_testing()
include(GoogleTest)
find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)

# akin_test(NAME SOURCES ... LIBRARIES ...): a test program, with GoogleMock and RapidCheck.
function(akin_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${arg_SOURCES})
  target_link_libraries(${name} PRIVATE ${arg_LIBRARIES} GTest::gmock GTest::gtest_main rapidcheck)
  akin_unity(${name})
  # Optimising the frameworks' templates would double the time to build, and test nothing more.
  target_compile_options(${name} PRIVATE -O0)
  # Each case is a test of ctest, so that all cores stay busy to the end.
  gtest_discover_tests(${name} TEST_PREFIX ${name}. NO_PRETTY_VALUES
    DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
    PROPERTIES ENVIRONMENT RC_PARAMS=seed=1 TIMEOUT 300)
endfunction()

set(AKIN_PYTHON /usr/bin/python3 CACHE FILEPATH "A Python with pip, grpcio, pandas and pytest")

# akin_pytest(NAME PATH): tests in Python, of this build's program and wheel.
function(akin_pytest name path)
  add_test(NAME ${name} COMMAND ${AKIN_PYTHON} -B -m pytest -q -p no:cacheprovider ${path}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 600
    ENVIRONMENT "AKIN_BUILD=${PROJECT_BINARY_DIR};PYTHONPATH=${PROJECT_BINARY_DIR}/python/site")
endfunction()
