# akin_unity(TARGET): compiles the sources as one unit, so that each library header is parsed once.
# Names in their anonymous namespaces must therefore differ.
function(akin_unity target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  # GCC takes an included source file for a header, in which anonymous types would be a fault.
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-subobject-linkage>)
endfunction()

# akin_optimise(LEVEL TARGET...): lowers the optimisation of a release build, to compile sooner.
# Where two targets use one template, the linker keeps either copy. So code that is linked before
# the engine needs at least -O1.
function(akin_optimise level)
  if(CMAKE_CXX_FLAGS_RELEASE MATCHES "-O[23]")
    foreach(target IN LISTS ARGN)
      target_compile_options(${target} PRIVATE $<$<CONFIG:Release>:${level}>)
    endforeach()
  endif()
endfunction()

# akin_folder([PROGRAM NAME] [USES FOLDER...] [PUBLIC LIBRARY...] [PRIVATE LIBRARY...])
#
# Builds the sources of the current folder as one target. The target of index/search is the library
# akin_index_search, and `folder` is set to that name. USES lists the folders whose headers this one
# may include, besides base/ and those that they use. tools/check_includes.py holds the code to it.
function(akin_folder)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" PROGRAM "USES;PUBLIC;PRIVATE")
  file(RELATIVE_PATH path ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  if(arg_PROGRAM)
    set(target ${arg_PROGRAM})
    add_executable(${target} ${sources})
  else()
    string(REPLACE / _ target akin/${path})
    add_library(${target} ${sources})
  endif()

  if(NOT path STREQUAL base)
    list(APPEND arg_USES base)
  endif()
  list(TRANSFORM arg_USES REPLACE / _)
  list(TRANSFORM arg_USES PREPEND akin_)
  target_link_libraries(${target} PUBLIC ${arg_USES} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
  akin_unity(${target})
  set(folder ${target} PARENT_SCOPE)
endfunction()
