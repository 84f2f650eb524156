akin_folder(PRIVATE absl::cord absl::strings yaml-cpp)
