akin_folder(USES server/service)
akin_optimise(-O1 ${folder})
