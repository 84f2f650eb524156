akin_folder(USES table/csv table/jsonl table/parquet table/sql table/xlsx PRIVATE absl::strings ICU::uc)
