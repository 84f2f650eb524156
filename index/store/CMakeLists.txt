akin_folder(
  USES index/search
  PRIVATE ICU::uc nlohmann_json::nlohmann_json PkgConfig::xxhash SQLite::SQLite3)
