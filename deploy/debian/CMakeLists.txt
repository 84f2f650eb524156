# The install components "program" and "service", and the Debian package of both.
include(GNUInstallDirs)
set(root ${PROJECT_SOURCE_DIR})
set(share ${CMAKE_INSTALL_DATADIR})

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS akin)
install(DIRECTORY ${root}/proto/akin DESTINATION ${share}/akin/proto)
install(DIRECTORY ${root}/synonyms DESTINATION ${share}/akin)
install(FILES completion.bash DESTINATION ${share}/bash-completion/completions RENAME akin)
install(FILES ${root}/README.md copyright DESTINATION ${share}/doc/akin)
install(DIRECTORY ${root}/docs ${root}/examples DESTINATION ${share}/doc/akin
  PATTERN node_modules EXCLUDE)

# These lie outside any prefix, so only the package has them.
install(FILES akin.yaml DESTINATION /etc/akin COMPONENT service EXCLUDE_FROM_ALL)
install(FILES akin.service DESTINATION /lib/systemd/system COMPONENT service EXCLUDE_FROM_ALL)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
endif()

set(CPACK_GENERATOR DEB)
set(CPACK_DEB_COMPONENT_INSTALL ON)
set(CPACK_COMPONENTS_ALL program service)
set(CPACK_COMPONENTS_GROUPING ALL_COMPONENTS_IN_ONE)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_PACKAGE_CONTACT "The akin project" CACHE STRING "The package's Maintainer field")
set(CPACK_PACKAGE_DESCRIPTION [[
akin finds the reference row that a messy row means, and the rows of a table
that are the same thing. It is a command, and a gRPC service with stored
indexes.]])
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE xz)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS passwd)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA conffiles postinst postrm prerm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
