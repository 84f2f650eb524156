akin_folder(USES cleanse/job PRIVATE absl::time ICU::uc SQLite::SQLite3)
