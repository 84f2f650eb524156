akin_folder(
  USES matcher/lists
  PUBLIC absl::flat_hash_map absl::inlined_vector
  PRIVATE absl::strings ICU::i18n ICU::uc PkgConfig::xxhash)
