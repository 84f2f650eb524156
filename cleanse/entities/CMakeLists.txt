akin_folder(USES cleanse/run PRIVATE akin_fields absl::time)
akin_optimise(-O1 ${folder})
