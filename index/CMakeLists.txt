add_library(akin_index definition.cc measures.cc rows.cc work.cc)
target_link_libraries(akin_index PUBLIC absl::statusor absl::flat_hash_map Threads::Threads)
