find_package(EXPAT REQUIRED)
find_package(PkgConfig REQUIRED)
find_package(SQLite3 REQUIRED)
pkg_check_modules(libpq REQUIRED IMPORTED_TARGET libpq)
pkg_check_modules(odbc REQUIRED IMPORTED_TARGET odbc)
pkg_check_modules(libzip REQUIRED IMPORTED_TARGET libzip)
pkg_check_modules(xlsxwriter REQUIRED IMPORTED_TARGET xlsxwriter)

add_library(akin_table
  aligned_writer.cc
  append.cc
  csv_reader.cc
  csv_scanner.cc
  csv_writer.cc
  encoding.cc
  exclude.cc
  grid.cc
  open.cc
  output_file.cc
  sql/address.cc
  sql/connection.cc
  sql/driver.cc
  sql/odbc.cc
  sql/odbc_statement.cc
  sql/postgres.cc
  sql/postgres_result.cc
  sql/reader.cc
  sql/spool.cc
  sql/sqlite.cc
  sql/transactions.cc
  sql/writer.cc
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
  PRIVATE absl::strings absl::time EXPAT::EXPAT ICU::i18n ICU::uc PkgConfig::libpq
          PkgConfig::libzip PkgConfig::odbc PkgConfig::xlsxwriter SQLite::SQLite3)

add_subdirectory(capture)
