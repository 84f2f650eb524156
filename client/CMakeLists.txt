add_library(akin_client
  admin_client.cc bulk_group.cc bulk_lookup.cc client.cc connect.cc resume.cc row_buffer.cc)
add_library(akin::client ALIAS akin_client)
target_link_libraries(akin_client PUBLIC akin_base akin_proto Threads::Threads)

if(AKIN_ENGINE)
  add_subdirectory(cleanse)
  add_subdirectory(cli)
  add_subdirectory(frontend)
endif()
