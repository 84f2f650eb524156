akin_folder(USES index/grouping)
