akin_folder(USES table/sql PRIVATE absl::strings PkgConfig::xxhash)
