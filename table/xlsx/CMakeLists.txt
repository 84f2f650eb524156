find_package(EXPAT REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET GLOBAL libzip)
pkg_check_modules(xlsxwriter REQUIRED IMPORTED_TARGET xlsxwriter)

akin_folder(
  USES table/core
  PRIVATE absl::strings absl::time EXPAT::EXPAT ICU::i18n ICU::uc PkgConfig::libzip
          PkgConfig::xlsxwriter)
