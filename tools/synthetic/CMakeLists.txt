akin_folder(USES index/grouping index/tune table PRIVATE ICU::i18n ICU::uc yaml-cpp)
