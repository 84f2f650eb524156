# Its CMake package would ask for the headers of the libraries that it uses.
pkg_check_modules(prometheus REQUIRED IMPORTED_TARGET prometheus-cpp-pull)

akin_folder(USES index/search PRIVATE absl::time nlohmann_json::nlohmann_json PkgConfig::prometheus)
