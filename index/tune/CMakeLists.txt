find_package(Eigen3 CONFIG REQUIRED)

akin_folder(USES index/grouping PRIVATE Eigen3::Eigen)
