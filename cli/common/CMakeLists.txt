find_package(CLI11 CONFIG REQUIRED)

akin_folder(USES cleanse/run server PRIVATE CLI11::CLI11)
