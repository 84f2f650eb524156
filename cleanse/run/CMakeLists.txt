akin_folder(USES cleanse/report table PRIVATE akin_fields)
akin_embed(${folder} ${PROJECT_BINARY_DIR}/proto/akin.binpb)
