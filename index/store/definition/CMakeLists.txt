akin_folder(USES index/tokens matcher/model PRIVATE nlohmann_json::nlohmann_json)
