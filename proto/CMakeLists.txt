set(sources akin/v1/admin.proto akin/v1/matching.proto akin/v1/table.proto)
set(out ${CMAKE_CURRENT_BINARY_DIR})
list(TRANSFORM sources REPLACE "(.*)\\.proto" "${out}/\\1.pb.cc" OUTPUT_VARIABLE messages)
set(services ${out}/akin/v1/admin.grpc.pb.cc ${out}/akin/v1/matching.grpc.pb.cc)
# Unless the headers are outputs too, a change reaches their users only in the next build.
set(headers ${messages} ${services})
list(TRANSFORM headers REPLACE "cc$" "h")

# akin.binpb keeps the comments, which become the help of the command's options.
add_custom_command(
  OUTPUT ${headers} ${messages} ${services} ${out}/akin.binpb
  COMMAND protobuf::protoc ${sources} --cpp_out=${out} --grpc_out=${out}
          --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>
          --descriptor_set_out=${out}/akin.binpb --include_source_info
  DEPENDS ${sources}
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})

add_library(akin_proto ${messages} ${services})
target_include_directories(akin_proto SYSTEM PUBLIC $<BUILD_INTERFACE:${out}>)
target_link_libraries(akin_proto PUBLIC gRPC::grpc++ protobuf::libprotobuf)
target_compile_options(akin_proto PRIVATE -O2)

# The client library needs none of the rest.
if(NOT AKIN_ENGINE)
  return()
endif()

add_library(akin_fields fields.cc)
target_link_libraries(akin_fields PUBLIC akin_base akin_proto)

# gRPC serves Health by itself, but reflection describes it only if its messages are linked.
find_path(AKIN_GRPC_PROTOS grpc/health/v1/health.proto PATH_SUFFIXES share/grpc-proto REQUIRED)
add_custom_command(
  OUTPUT ${out}/grpc/health/v1/health.pb.cc
  COMMAND protobuf::protoc -I ${AKIN_GRPC_PROTOS} grpc/health/v1/health.proto --cpp_out=${out})
add_library(akin_health_proto ${out}/grpc/health/v1/health.pb.cc)
target_link_libraries(akin_health_proto PUBLIC akin_proto)
