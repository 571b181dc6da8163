# The libraries' headers that nearly every unit includes are parsed once. A precompiled header fits
# one level of optimisation, so the tests have their own.

set(SERIN_COMMON_HEADERS
  <algorithm> <array> <deque> <filesystem> <functional> <map> <memory> <optional> <set> <string>
  <thread> <vector>
  <absl/container/flat_hash_map.h> <absl/container/flat_hash_set.h> <absl/status/statusor.h>
  <absl/strings/str_cat.h> <absl/strings/str_join.h> <absl/strings/str_split.h>
  <absl/synchronization/mutex.h> <absl/time/time.h>
  <google/protobuf/generated_message_reflection.h> <google/protobuf/map_entry.h>
  <google/protobuf/map_field_inl.h> <google/protobuf/message.h> <google/protobuf/wire_format.h>)

# serin_precompile(NAME headers...) makes a target that others can take the headers from.
function(serin_precompile name)
  file(CONFIGURE OUTPUT ${name}.cc CONTENT "")
  add_library(${name} OBJECT EXCLUDE_FROM_ALL ${CMAKE_CURRENT_BINARY_DIR}/${name}.cc)
  set_target_properties(${name} PROPERTIES UNITY_BUILD OFF)
  target_precompile_headers(${name} PRIVATE ${ARGN})
endfunction()

function(serin_use_precompiled target from)
  if(SERIN_PRECOMPILE)
    set_target_properties(${target} PROPERTIES
      PRECOMPILE_HEADERS_REUSE_FROM ${from} DISABLE_PRECOMPILE_HEADERS OFF)
    add_dependencies(${target} ${from})
  endif()
endfunction()

# A build without unity units is for finding missing includes, which these would hide.
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID MATCHES Clang AND NOT SERIN_SDK_ONLY)
  set(SERIN_PRECOMPILE ON)
  add_compile_options(-pthread)
endif()
serin_precompile(serin_precompiled ${SERIN_COMMON_HEADERS})
