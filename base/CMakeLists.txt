akin_folder(PUBLIC absl::statusor fmt::fmt Threads::Threads PRIVATE absl::strings ICU::uc)
