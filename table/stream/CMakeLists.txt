find_package(ZLIB REQUIRED)
pkg_check_modules(libzstd REQUIRED IMPORTED_TARGET libzstd)

akin_folder(USES table/core PRIVATE absl::strings PkgConfig::libzstd ZLIB::ZLIB)
