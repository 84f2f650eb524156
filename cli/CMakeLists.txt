add_subdirectory(../server/console ${PROJECT_BINARY_DIR}/server/console)
add_subdirectory(../cleanse/workspace ${PROJECT_BINARY_DIR}/cleanse/workspace)
akin_folder(
  PROGRAM akin
  USES cleanse/steps cleanse/workspace cli/index index/tune server/console
  PRIVATE OpenSSL::Crypto)
set_target_properties(akin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
