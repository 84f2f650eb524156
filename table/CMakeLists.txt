find_package(EXPAT REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(xlsxwriter REQUIRED IMPORTED_TARGET xlsxwriter)

add_library(akin_table
  aligned_writer.cc
  csv_reader.cc
  csv_scanner.cc
  csv_writer.cc
  encoding.cc
  grid.cc
  open.cc
  output_file.cc
  table.cc
  xlsx/archive.cc
  xlsx/date_format.cc
  xlsx/digit_format.cc
  xlsx/number_format.cc
  xlsx/reader.cc
  xlsx/workbook.cc
  xlsx/writer.cc)
target_link_libraries(akin_table
  PUBLIC akin_base
  PRIVATE absl::strings absl::time EXPAT::EXPAT ICU::i18n ICU::uc PkgConfig::libzip
          PkgConfig::xlsxwriter)

add_subdirectory(capture)
