akin_folder(USES table/core PRIVATE absl::strings ICU::uc)
