pkg_check_modules(libpq REQUIRED IMPORTED_TARGET GLOBAL libpq)
pkg_check_modules(odbc REQUIRED IMPORTED_TARGET odbc)

akin_folder(
  USES base/sqlite table/core
  PRIVATE absl::strings absl::time ICU::uc PkgConfig::libpq PkgConfig::odbc)
