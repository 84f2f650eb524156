cmake_minimum_required(VERSION 3.25)
project(lookup LANGUAGES CXX)

find_package(akin 0.1 REQUIRED)

add_executable(lookup lookup.cc)
target_link_libraries(lookup PRIVATE akin::client)
