find_package(CLI11 CONFIG REQUIRED)

akin_folder(USES cleanse/run server PRIVATE CLI11::CLI11)
target_compile_definitions(${folder} PRIVATE AKIN_VERSION="${PROJECT_VERSION}")
