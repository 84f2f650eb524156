akin_folder(USES cli/common)
