akin_folder(USES index/search PRIVATE absl::flat_hash_map)
akin_optimise(-O2 ${folder})
