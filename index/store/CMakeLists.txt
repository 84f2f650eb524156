akin_folder(
  USES base/sqlite index/search index/store/definition
  PRIVATE ICU::uc PkgConfig::xxhash)
