akin_folder(USES index/entities index/tune table PRIVATE ICU::i18n ICU::uc yaml-cpp)
