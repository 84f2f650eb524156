akin_folder(USES cleanse/entities cli/common)
