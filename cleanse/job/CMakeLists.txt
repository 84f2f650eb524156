akin_folder(USES cleanse/run PUBLIC yaml-cpp PRIVATE nlohmann_json::nlohmann_json)
