akin_folder(USES index/search)
