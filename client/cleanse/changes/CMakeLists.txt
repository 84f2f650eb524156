target_sources(akin_cleanse PRIVATE captured.cc changes.cc compare.cc receipts.cc state.cc)
target_link_libraries(akin_cleanse PRIVATE akin_capture)
