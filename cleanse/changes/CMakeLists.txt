akin_folder(USES cleanse/job table/capture PRIVATE absl::time nlohmann_json::nlohmann_json)
