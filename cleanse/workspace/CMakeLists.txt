akin_folder(USES cleanse/run server/http/core PRIVATE nlohmann_json::nlohmann_json OpenSSL::Crypto)
akin_optimise(-O1 ${folder})
