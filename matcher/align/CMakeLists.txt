akin_folder(USES matcher/text)
