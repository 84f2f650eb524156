find_package(Eigen3 CONFIG REQUIRED)

akin_folder(USES index/entities PRIVATE Eigen3::Eigen ICU::uc)
