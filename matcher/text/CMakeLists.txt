akin_folder(
  PUBLIC absl::flat_hash_map absl::inlined_vector
  PRIVATE ICU::i18n ICU::uc PkgConfig::xxhash)
