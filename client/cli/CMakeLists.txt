find_package(CLI11 CONFIG REQUIRED)
find_package(OpenSSL REQUIRED)

add_executable(akin
  cleanse.cc command.cc connection.cc evaluate.cc explain.cc group.cc health.cc lookup.cc
  main.cc output.cc remote.cc serve.cc)
target_link_libraries(akin
  PRIVATE akin_cleanse akin_client akin_frontend akin_index akin_server akin_table CLI11::CLI11
          OpenSSL::Crypto)
target_compile_definitions(akin PRIVATE AKIN_VERSION="${PROJECT_VERSION}")
set_target_properties(akin PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_subdirectory(index)
