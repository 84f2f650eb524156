find_package(nlohmann_json CONFIG REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(SQLite3 REQUIRED)
pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

add_library(akin_store
  background.cc database.cc definition_json.cc edits.cc files.cc keys.cc manifest_table.cc
  row_file.cc row_table.cc store.cc stored_index.cc stored_index_changes.cc
  stored_index_compaction.cc stored_index_rebuilds.cc token_file.cc)
target_link_libraries(akin_store
  PUBLIC akin_base akin_index
  PRIVATE ICU::uc nlohmann_json::nlohmann_json PkgConfig::xxhash SQLite::SQLite3)
