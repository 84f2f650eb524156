add_library(akin_fuzz_support OBJECT support.cc)
target_link_libraries(akin_fuzz_support PUBLIC akin_base)

add_library(akin_fuzz_index index_checks.cc)
target_link_libraries(akin_fuzz_index PUBLIC akin_fuzz_support akin_index_grouping)

# libFuzzer has a main() of its own.
add_library(akin_fuzz_replay replay.cc)
target_link_libraries(akin_fuzz_replay PRIVATE akin_fuzz_support)
akin_optimise(-O0 akin_fuzz_index akin_fuzz_replay akin_fuzz_support)

# akin_fuzzer(NAME LIBRARY...): the program NAME_fuzzer, and a test that gives it seeds/NAME.txt.
function(akin_fuzzer name)
  set(target ${name}_fuzzer)
  add_executable(${target} ${target}.cc)
  target_link_libraries(${target} PRIVATE akin_fuzz_support absl::strings ${ARGN})
  if(AKIN_FUZZ)
    target_link_options(${target} PRIVATE -fsanitize=fuzzer)
  else()
    target_link_libraries(${target} PRIVATE akin_fuzz_replay)
    target_compile_options(${target} PRIVATE -O0)
  endif()
  add_test(NAME fuzz_test.${name}
    COMMAND ${AKIN_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/run.py $<TARGET_FILE:${target}>)
  set_tests_properties(fuzz_test.${name} PROPERTIES TIMEOUT 300)
endfunction()

akin_fuzzer(address akin_table_sql)
akin_fuzzer(csv akin_table)
akin_fuzzer(definition akin_fuzz_index akin_index_store_definition)
akin_fuzzer(jsonl akin_table)
akin_fuzzer(kinds akin_fuzz_index akin_table_core)
akin_fuzzer(resolution akin_fuzz_index akin_index_entities)
akin_fuzzer(token_file akin_fuzz_index akin_index_store)
akin_fuzzer(xlsx akin_table PkgConfig::libzip)

if(AKIN_SERVICE AND NOT AKIN_FUZZ)
  akin_fuzzer(expression akin_cleanse_expression)
  akin_fuzzer(http akin_server_http_json)
endif()
if(NOT AKIN_FUZZ)
  return()
endif()

# Those two libraries bring most of the server with them. Their parsers do not need it.
set(root ${PROJECT_SOURCE_DIR})

set(sources date_functions.cc numbers.cc rewrite.cc term.cc text_functions.cc tokens.cc)
list(TRANSFORM sources PREPEND ${root}/cleanse/expression/)
add_library(akin_fuzz_expression ${sources})
target_link_libraries(akin_fuzz_expression PUBLIC akin_base_sqlite absl::strings absl::time ICU::uc)
akin_unity(akin_fuzz_expression)
akin_fuzzer(expression akin_fuzz_expression)

file(GLOB sources CONFIGURE_DEPENDS ${root}/server/http/json/*.cc)
add_library(akin_fuzz_http ${sources} ${root}/server/http/core/text.cc)
target_link_libraries(akin_fuzz_http PUBLIC akin_fields akin_table_core nlohmann_json::nlohmann_json)
akin_unity(akin_fuzz_http)
akin_fuzzer(http akin_fuzz_http)
