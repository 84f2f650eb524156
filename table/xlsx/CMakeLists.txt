find_package(EXPAT REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET GLOBAL libzip)
# Only its library is taken, since its include folder would hide the zip.h of libzip.
pkg_check_modules(minizip REQUIRED minizip)

akin_folder(
  USES table/core
  PRIVATE absl::strings absl::time EXPAT::EXPAT ICU::i18n ICU::uc PkgConfig::libzip
          ${minizip_LINK_LIBRARIES})
