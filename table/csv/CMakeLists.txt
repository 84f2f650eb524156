akin_folder(USES table/stream PRIVATE absl::strings ICU::uc)
