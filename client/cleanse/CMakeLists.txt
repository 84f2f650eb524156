find_package(nlohmann_json CONFIG REQUIRED)
find_package(SQLite3 REQUIRED)
find_package(yaml-cpp CONFIG REQUIRED)

add_library(akin_cleanse
  job.cc
  node.cc
  settings.cc
  step.cc
  steps.cc
  steps/count.cc
  steps/multicast.cc
  steps/read.cc
  steps/write.cc
  summary.cc)
target_link_libraries(akin_cleanse
  PUBLIC akin_frontend
  PRIVATE absl::cord absl::time ICU::uc nlohmann_json::nlohmann_json SQLite::SQLite3 yaml-cpp)

add_subdirectory(changes)
add_subdirectory(dimension)
