akin_folder(USES cleanse/report table PRIVATE akin_fields)
