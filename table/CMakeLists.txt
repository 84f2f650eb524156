akin_folder(USES table/csv table/sql table/xlsx PRIVATE absl::strings ICU::uc)
