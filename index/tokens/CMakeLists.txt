akin_folder(USES matcher/model)
