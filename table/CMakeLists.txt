add_library(akin_table csv_reader.cc csv_writer.cc open.cc output_file.cc table.cc)
target_link_libraries(akin_table PUBLIC akin_base PRIVATE absl::strings ICU::uc)
