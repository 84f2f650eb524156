akin_folder(USES client PRIVATE ICU::uc)
akin_embed(${folder} ${CMAKE_CURRENT_SOURCE_DIR}/report.css)
