# akin::client for other projects: in this tree for FetchContent, and as the install component
# "client" for find_package(akin).
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(includes ${CMAKE_INSTALL_INCLUDEDIR}/akin)
set(package ${CMAKE_INSTALL_LIBDIR}/cmake/akin)

target_compile_features(akin_client INTERFACE cxx_std_20)
target_include_directories(akin_client
  INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:${includes}>)

foreach(name IN ITEMS base client proto stubs)
  set_target_properties(akin_${name} PROPERTIES EXPORT_NAME ${name})
  install(TARGETS akin_${name} EXPORT akin COMPONENT client)
endforeach()

foreach(folder IN ITEMS base client proto)
  file(GLOB headers CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${folder}/*.h)
  install(FILES ${headers} DESTINATION ${includes}/${folder} COMPONENT client)
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/proto/akin DESTINATION ${includes} COMPONENT client
  FILES_MATCHING PATTERN *.h)

install(EXPORT akin NAMESPACE akin:: FILE akin-targets.cmake DESTINATION ${package}
  COMPONENT client)
write_basic_package_version_file(akin-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES cmake/akin-config.cmake ${PROJECT_BINARY_DIR}/akin-config-version.cmake
  DESTINATION ${package} COMPONENT client)
