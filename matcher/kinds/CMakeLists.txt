find_library(phonenumber_library phonenumber REQUIRED)

akin_folder(USES matcher/address matcher/names PRIVATE absl::strings ICU::i18n ICU::uc ${phonenumber_library} protobuf::libprotobuf)
