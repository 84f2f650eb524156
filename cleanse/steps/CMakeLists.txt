akin_folder(
  USES cleanse/changes cleanse/dimension cleanse/entities cleanse/expression
  PRIVATE absl::cord SQLite::SQLite3)
