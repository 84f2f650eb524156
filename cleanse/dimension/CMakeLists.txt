akin_folder(USES cleanse/job PRIVATE absl::time)
