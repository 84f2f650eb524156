akin_folder(PROGRAM akin USES cleanse/steps cli/index index/tune PRIVATE OpenSSL::Crypto)
set_target_properties(akin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
