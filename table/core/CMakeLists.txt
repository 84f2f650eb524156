akin_folder(PRIVATE absl::strings ICU::i18n ICU::uc)
