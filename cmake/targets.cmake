# Each folder is one target, made of the .cc files in it. Includes start at the repository root.

function(serin_configure_target target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_options(${target} PRIVATE ${SERIN_WARNINGS})
  target_compile_definitions(${target} PRIVATE SERIN_VERSION="${PROJECT_VERSION}")
endfunction()

# serin_library(NAME [PUBLIC deps...] [PRIVATE deps...])
function(serin_library name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${sources})
  serin_configure_target(${name})
  target_link_libraries(${name} ${ARGN})
endfunction()

# serin_program(NAME deps...)
function(serin_program name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(${name} ${sources})
  serin_configure_target(${name})
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

# Adds every folder directly under `parent` that has a CMakeLists.txt.
function(serin_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
