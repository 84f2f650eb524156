akin_folder(USES server/http/core PRIVATE akin_fields nlohmann_json::nlohmann_json)
akin_optimise(-O2 ${folder})
