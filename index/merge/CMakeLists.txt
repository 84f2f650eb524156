akin_folder(USES index/tokens PRIVATE absl::strings absl::time)
akin_optimise(-O2 ${folder})
