akin_folder(PROGRAM akin_fit USES tools/synthetic PRIVATE absl::flags absl::flags_parse)
