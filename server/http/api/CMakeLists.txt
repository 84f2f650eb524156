akin_folder(USES server/http/json PRIVATE akin_fields nlohmann_json::nlohmann_json)
target_compile_definitions(${folder} PRIVATE AKIN_VERSION="${PROJECT_VERSION}")
akin_optimise(-O1 ${folder})
