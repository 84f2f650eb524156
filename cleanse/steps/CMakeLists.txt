akin_folder(
  USES cleanse/changes cleanse/dimension cleanse/expression
  PRIVATE absl::cord SQLite::SQLite3)
