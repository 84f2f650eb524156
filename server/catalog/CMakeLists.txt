akin_folder(
  USES index/store proto table table/capture
  PRIVATE absl::flat_hash_map PkgConfig::xxhash)

set(lists companies.csv english-addresses.csv korean-addresses.csv)
list(TRANSFORM lists PREPEND ${PROJECT_SOURCE_DIR}/synonyms/)
akin_embed(${folder} ${lists})
