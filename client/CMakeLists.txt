akin_folder(USES proto PUBLIC akin_stubs)
add_library(akin::client ALIAS akin_client)
