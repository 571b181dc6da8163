# serin_protos(NAME FOLDER [GRPC] [DEPS deps...]) compiles the .proto files in FOLDER.
#
# Only the client API asks for GRPC stubs. Management and internal methods are served and called
# through their descriptors (common/rpc), so a new method costs no generated service code.
function(serin_protos name folder)
  cmake_parse_arguments(arg "GRPC" "" "DEPS" ${ARGN})
  set(root ${CMAKE_CURRENT_SOURCE_DIR})
  set(out ${CMAKE_CURRENT_BINARY_DIR})
  set(scratch ${out}/${name}_scratch)
  file(GLOB protos CONFIGURE_DEPENDS RELATIVE ${root} ${folder}/*.proto)
  file(GLOB_RECURSE importable CONFIGURE_DEPENDS *.proto)
  set(suffixes .pb.cc .pb.h)
  if(arg_GRPC)
    list(APPEND suffixes .grpc.pb.cc .grpc.pb.h)
    set(grpc --grpc_out=${scratch} --plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>)
  endif()
  foreach(suffix IN LISTS suffixes)
    list(TRANSFORM protos REPLACE "^(.*)\\.proto$" "${out}/\\1${suffix}" OUTPUT_VARIABLE files)
    list(APPEND generated ${files})
  endforeach()
  string(REPLACE "${out}/" "${scratch}/" fresh "${generated}")
  # A file that comes out the same keeps its time, so what includes it is not compiled again.
  add_custom_command(
    OUTPUT ${generated}
    COMMAND ${CMAKE_COMMAND} -E make_directory ${scratch}
    COMMAND protobuf::protoc -I . --cpp_out=${scratch} ${grpc} ${protos}
    COMMAND ${CMAKE_COMMAND} -E copy_if_different ${fresh} ${out}/${folder}
    WORKING_DIRECTORY ${root}
    DEPENDS ${importable})

  # An object library, so that every descriptor is linked whether or not code names its messages.
  add_library(${name}_objects OBJECT EXCLUDE_FROM_ALL ${generated})
  set_target_properties(${name}_objects PROPERTIES UNITY_BUILD OFF)
  target_include_directories(${name}_objects SYSTEM PUBLIC ${out})
  target_link_libraries(${name}_objects PUBLIC protobuf::libprotobuf ${arg_DEPS})
  serin_use_precompiled(${name}_objects serin_precompiled)
  add_library(${name} INTERFACE)
  target_link_libraries(${name} INTERFACE ${name}_objects $<TARGET_OBJECTS:${name}_objects>)
endfunction()

serin_protos(serin_proto_v1 serin/v1)
serin_protos(serin_proto_internal serin/internal/v1 DEPS serin_proto_v1)
serin_protos(serin_proto_client serin/client/v1 GRPC DEPS gRPC::grpc++)
serin_protos(serin_proto_errors serin/rpc/v1)
serin_protos(serin_proto_nacos serin/nacos)
