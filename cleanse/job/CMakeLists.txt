akin_folder(USES base/yaml cleanse/run PRIVATE nlohmann_json::nlohmann_json)
