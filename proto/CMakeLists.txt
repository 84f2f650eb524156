set(sources akin/v1/admin.proto akin/v1/entities.proto akin/v1/matching.proto akin/v1/table.proto)
set(out ${CMAKE_CURRENT_BINARY_DIR})

# The messages, which need no gRPC. akin.binpb keeps the comments, which become the help of the
# command's options. Unless the headers are outputs too, a change reaches their users a build late.
list(TRANSFORM sources REPLACE "(.*)\\.proto" "${out}/\\1.pb.cc" OUTPUT_VARIABLE messages)
list(TRANSFORM messages REPLACE "cc$" "h" OUTPUT_VARIABLE headers)
add_custom_command(
  OUTPUT ${headers} ${messages} ${out}/akin.binpb
  COMMAND protobuf::protoc ${sources} --cpp_out=${out}
          --descriptor_set_out=${out}/akin.binpb --include_source_info
  DEPENDS ${sources}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_library(akin_proto ${messages})
target_include_directories(akin_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${out}>)
target_link_libraries(akin_proto PUBLIC protobuf::libprotobuf)
akin_optimise(-O2 akin_proto)
# Rows and answers, whose speed matters, are in the others.
set_source_files_properties(${out}/akin/v1/admin.pb.cc PROPERTIES COMPILE_OPTIONS -O0)

if(AKIN_ENGINE)
  add_library(akin_fields comments.cc fields.cc)
  akin_embed(akin_fields ${out}/akin.binpb)
  target_link_libraries(akin_fields PUBLIC akin_base akin_proto)
endif()

if(NOT AKIN_SERVICE)
  return()
endif()

# gRPC's stubs, for the client and the server.
set(services akin/v1/admin.proto akin/v1/entities.proto akin/v1/matching.proto)
list(TRANSFORM services REPLACE "(.*)\\.proto" "${out}/\\1.grpc.pb.cc" OUTPUT_VARIABLE stubs)
list(TRANSFORM stubs REPLACE "cc$" "h" OUTPUT_VARIABLE headers)
add_custom_command(
  OUTPUT ${headers} ${stubs}
  COMMAND protobuf::protoc ${services} --grpc_out=${out}
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>
  DEPENDS ${sources}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
add_library(akin_stubs ${stubs})
target_link_libraries(akin_stubs PUBLIC akin_proto gRPC::grpc++)
target_compile_options(akin_stubs PRIVATE -O0)
akin_unity(akin_stubs)

if(AKIN_ENGINE)
  # gRPC serves Health by itself, but reflection describes it only if its messages are linked.
  add_custom_command(
    OUTPUT ${out}/grpc/health/v1/health.pb.cc ${out}/grpc/health/v1/health.pb.h
    COMMAND protobuf::protoc grpc/health/v1/health.proto --cpp_out=${out}
    DEPENDS grpc/health/v1/health.proto
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  add_library(akin_health_proto ${out}/grpc/health/v1/health.pb.cc)
  target_link_libraries(akin_health_proto PUBLIC akin_proto)
  target_compile_options(akin_health_proto PRIVATE -O0)
endif()
