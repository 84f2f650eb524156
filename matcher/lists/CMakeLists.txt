akin_folder(PRIVATE absl::strings)

file(GLOB lists CONFIGURE_DEPENDS *.txt)
akin_embed(${folder} ${lists})
