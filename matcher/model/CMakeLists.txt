akin_folder(USES matcher/kinds)

akin_embed(${folder} ${CMAKE_CURRENT_SOURCE_DIR}/fitted.txt)
