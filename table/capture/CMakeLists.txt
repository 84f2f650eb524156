pkg_check_modules(xxhash REQUIRED IMPORTED_TARGET libxxhash)

add_library(akin_capture
  change_log.cc
  copy.cc
  postgres_function.cc
  postgres_triggers.cc
  sqlite_keys.cc
  sqlite_triggers.cc
  subscription.cc)
target_link_libraries(akin_capture PUBLIC akin_table PRIVATE absl::strings PkgConfig::xxhash)
