find_package(Eigen3 CONFIG REQUIRED)

akin_folder(USES index/search PRIVATE Eigen3::Eigen)
