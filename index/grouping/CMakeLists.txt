akin_folder(USES index/merge index/neighbours)
