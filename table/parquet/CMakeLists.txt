akin_folder(USES table/jsonl table/sql PRIVATE absl::strings)
akin_optimise(-O1 ${folder})
