akin_folder(USES index/tokens)
