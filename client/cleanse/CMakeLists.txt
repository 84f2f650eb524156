find_package(nlohmann_json CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(yaml-cpp CONFIG REQUIRED)

add_library(akin_cleanse
  expression/date_functions.cc
  expression/engine.cc
  expression/expression.cc
  expression/numbers.cc
  expression/rewrite.cc
  expression/term.cc
  expression/text_functions.cc
  expression/tokens.cc
  job.cc
  node.cc
  program.cc
  settings.cc
  step.cc
  steps.cc
  steps/count.cc
  steps/derive.cc
  steps/group.cc
  steps/lookup.cc
  steps/match.cc
  steps/multicast.cc
  steps/read.cc
  steps/script.cc
  steps/select.cc
  steps/split.cc
  steps/sql.cc
  steps/write.cc
  summary.cc
  worker.cc)
target_link_libraries(akin_cleanse
  PUBLIC akin_frontend
  PRIVATE absl::cord absl::time ICU::uc nlohmann_json::nlohmann_json SQLite::SQLite3 yaml-cpp)

add_subdirectory(changes)
add_subdirectory(dimension)
