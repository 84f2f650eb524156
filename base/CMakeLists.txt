add_library(akin_base endpoint.cc names.cc secrets.cc)
target_link_libraries(akin_base PUBLIC absl::statusor fmt::fmt PRIVATE ICU::uc)
