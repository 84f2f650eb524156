find_package(simdjson CONFIG REQUIRED)

akin_folder(USES table/stream PRIVATE absl::strings simdjson::simdjson)
