akin_folder(USES base/sqlite cleanse/job PRIVATE absl::time ICU::uc)
