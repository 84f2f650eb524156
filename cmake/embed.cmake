# akin_embed(TARGET FILE...): lets the sources of a target `#include "NAME.inc"`, which is a
# std::string_view literal with the bytes of the file NAME.
if(CMAKE_SCRIPT_MODE_FILE)
  file(READ ${input} bytes HEX)
  string(REGEX REPLACE ".." "\\\\x\\0" bytes "${bytes}")
  file(WRITE ${output} "\"${bytes}\"sv\n")
  return()
endif()

function(akin_embed target)
  set(folder ${CMAKE_CURRENT_BINARY_DIR}/embedded)
  foreach(input IN LISTS ARGN)
    cmake_path(GET input FILENAME name)
    add_custom_command(
      OUTPUT ${folder}/${name}.inc
      COMMAND ${CMAKE_COMMAND} -Dinput=${input} -Doutput=${folder}/${name}.inc
              -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
      DEPENDS ${input})
    target_sources(${target} PRIVATE ${folder}/${name}.inc)
  endforeach()
  target_include_directories(${target} SYSTEM PRIVATE ${folder})
endfunction()
