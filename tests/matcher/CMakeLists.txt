akin_test(matcher_test
  SOURCES address_test.cc date_test.cc detect_test.cc identifier_test.cc lists_test.cc model_test.cc
          number_test.cc organisation_test.cc person_test.cc similarity_test.cc text_test.cc
          value_reader_test.cc words_test.cc
  LIBRARIES akin_matcher_model absl::strings ICU::uc)
