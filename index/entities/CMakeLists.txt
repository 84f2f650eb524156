akin_folder(USES index/grouping PRIVATE ICU::uc absl::time)
akin_optimise(-O2 ${folder})
