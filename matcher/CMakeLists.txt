find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(akin_matcher
  aligner.cc
  confidence.cc
  edit_distance.cc
  evidence.cc
  korean_names.cc
  likeness.cc
  near_linker.cc
  normalizer.cc
  numbers.cc
  rarity.cc
  similarity.cc
  synonyms.cc
  tally.cc
  tokenizer.cc
  word.cc)
target_include_directories(akin_matcher PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(akin_matcher
  PUBLIC absl::flat_hash_map absl::inlined_vector
  PRIVATE ICU::uc ICU::i18n)
