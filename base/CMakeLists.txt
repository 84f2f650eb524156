add_library(akin_base INTERFACE)
target_link_libraries(akin_base INTERFACE absl::statusor fmt::fmt)
