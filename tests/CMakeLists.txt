find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)

serin_precompile(serin_precompiled_for_tests ${SERIN_COMMON_HEADERS}
  <gmock/gmock.h> <grpcpp/grpcpp.h> <gtest/gtest.h> <nlohmann/json.hpp>)
target_compile_options(serin_precompiled_for_tests PRIVATE -O0)
target_link_libraries(serin_precompiled_for_tests PRIVATE GTest::gmock)

function(serin_configure_test_target target)
  serin_do_not_optimize(${target})
  serin_use_precompiled(${target} serin_precompiled_for_tests)
  target_compile_definitions(${target} PRIVATE SERIN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
endfunction()

# serin_tests(NAME deps...) makes one program of the .cc files in and under the current folder,
# except in folders that have a CMakeLists.txt of their own.
function(serin_tests name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    file(GLOB_RECURSE others ${folder}/*.cc)
    list(REMOVE_ITEM sources ${others})
  endforeach()
  add_executable(${name} ${sources})
  serin_configure_target(${name})
  serin_configure_test_target(${name})
  target_link_libraries(${name} PRIVATE GTest::gmock_main ${ARGN})
endfunction()

serin_add_subdirectories(.)
