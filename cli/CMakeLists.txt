akin_folder(PROGRAM akin USES cleanse/steps cli/index index/tune PRIVATE OpenSSL::Crypto)
target_compile_definitions(akin PRIVATE AKIN_VERSION="${PROJECT_VERSION}")
set_target_properties(akin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
