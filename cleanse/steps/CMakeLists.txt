add_subdirectory(../entities ${PROJECT_BINARY_DIR}/cleanse/entities)
akin_folder(
  USES cleanse/changes cleanse/dimension cleanse/entities cleanse/expression
  PRIVATE absl::cord SQLite::SQLite3)
