find_package(GTest CONFIG REQUIRED)
find_package(rapidcheck CONFIG REQUIRED)

# serin_tests(NAME deps...) makes one program of the .cc files in and under the current folder.
function(serin_tests name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  add_executable(${name} ${sources})
  serin_configure_target(${name})
  # Optimising test code costs more time than it saves.
  target_compile_options(${name} PRIVATE -O0)
  target_compile_definitions(${name} PRIVATE SERIN_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name} PRIVATE GTest::gmock_main ${ARGN})
endfunction()

serin_add_subdirectories(.)
