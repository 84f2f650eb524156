akin_folder(USES proto)
add_library(akin::client ALIAS akin_client)
