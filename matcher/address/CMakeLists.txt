akin_folder(USES matcher/align PRIVATE ICU::i18n ICU::uc)
