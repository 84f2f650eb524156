akin_folder(
  USES base/sqlite index/search
  PRIVATE ICU::uc nlohmann_json::nlohmann_json PkgConfig::xxhash)
