cmake_minimum_required(VERSION 3.25)
project(akin VERSION 0.1.0 LANGUAGES C CXX)

option(AKIN_SERVICE "Build the gRPC service, the client library and the akin command" ON)
option(AKIN_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release)
endif()
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
include_directories(${PROJECT_SOURCE_DIR})

find_package(absl CONFIG REQUIRED)
find_package(fmt CONFIG REQUIRED)
find_package(ICU REQUIRED COMPONENTS uc i18n)
find_package(Threads REQUIRED)

add_subdirectory(base)
add_subdirectory(index)
add_subdirectory(table)

if(AKIN_TESTS)
  include(cmake/test.cmake)
  add_subdirectory(tests/table)
endif()
