akin_folder(
  PROGRAM akin
  USES cleanse/steps cleanse/workspace cli/index index/tune server/console
  PRIVATE OpenSSL::Crypto)
set_target_properties(akin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
