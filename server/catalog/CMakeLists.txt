target_sources(akin_server PRIVATE
  backup_handlers.cc binding.cc directory.cc feed.cc follower.cc keeper.cc kept_index.cc
  kept_index_builds.cc kept_index_upkeep.cc left_out.cc row_handlers.cc service.cc sources.cc
  tether.cc)
target_link_libraries(akin_server PRIVATE absl::flat_hash_map akin_table_capture PkgConfig::xxhash)
