akin_test(matcher_test SOURCES similarity_test.cc words_test.cc LIBRARIES akin_matcher_model ICU::uc)
