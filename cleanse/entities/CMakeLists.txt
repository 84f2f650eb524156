akin_folder(USES cleanse/run PRIVATE akin_fields absl::time nlohmann_json::nlohmann_json)
akin_optimise(-O1 ${folder})
