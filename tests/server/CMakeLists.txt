akin_test(catalog_test SOURCES catalog_test.cc entities_test.cc LIBRARIES akin_server_service)

if(AKIN_SERVICE)
  akin_test(service_test SOURCES service_test.cc LIBRARIES akin_client akin_server)
  add_subdirectory(http)
endif()
