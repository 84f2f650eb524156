akin_folder(
  USES base/sqlite index/entities index/store/definition
  PRIVATE ICU::uc PkgConfig::xxhash)
