akin_folder(PUBLIC absl::statusor fmt::fmt Threads::Threads PRIVATE ICU::uc)
