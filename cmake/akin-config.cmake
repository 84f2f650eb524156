# What find_package(akin) reads.
include(CMakeFindDependencyMacro)
find_dependency(absl CONFIG)
find_dependency(fmt CONFIG)
find_dependency(ICU COMPONENTS uc)
find_dependency(Threads)
find_dependency(gRPC CONFIG)
find_dependency(Protobuf)

include(${CMAKE_CURRENT_LIST_DIR}/akin-targets.cmake)
