akin_folder(USES matcher/align)
