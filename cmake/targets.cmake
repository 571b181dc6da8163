# How targets are declared. Includes start at the repository root.

function(serin_configure_target target)
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
  target_compile_options(${target} PRIVATE ${SERIN_WARNINGS})
  target_compile_definitions(${target} PRIVATE SERIN_VERSION="${PROJECT_VERSION}")

  serin_use_precompiled(${target} serin_precompiled)

  # Each domain, such as admin-service/config, compiles as one unit, so that the libraries' templates
  # are instantiated and optimised once for it. File-local names must differ within a domain.
  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    cmake_path(GET source PARENT_PATH folder)
    cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
    string(REGEX MATCH "^(tests/)?[^/]+(/[^/]+)?" domain ${folder})
    string(MAKE_C_IDENTIFIER ${domain} unit)
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${unit})
  endforeach()
endfunction()

# For code that mostly waits, where optimising costs build time and saves little.
function(serin_do_not_optimize target)
  target_compile_options(${target} PRIVATE -O0)
  set_target_properties(${target} PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)
endfunction()

# serin_library(NAME [FROM path...] [EXCEPT path...] [PUBLIC deps...] [PRIVATE deps...])
#
# Takes the .cc files in and under the current folder, or those of FROM. A path is a file or a folder.
function(serin_library name)
  cmake_parse_arguments(arg "" "" "FROM;EXCEPT;PUBLIC;PRIVATE" ${ARGN})
  if(NOT arg_FROM)
    set(arg_FROM .)
  endif()
  serin_find_sources(sources ${arg_FROM})
  serin_find_sources(excepted ${arg_EXCEPT})
  list(REMOVE_ITEM sources ${excepted} "")
  add_library(${name} STATIC EXCLUDE_FROM_ALL ${sources})
  serin_configure_target(${name})
  target_link_libraries(${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# serin_program(NAME deps...) takes the .cc files directly in the current folder.
function(serin_program name)
  file(GLOB sources CONFIGURE_DEPENDS *.cc)
  add_executable(${name} ${sources})
  serin_configure_target(${name})
  target_link_libraries(${name} PRIVATE ${ARGN})
endfunction()

function(serin_find_sources result)
  set(sources "")
  foreach(path IN LISTS ARGN)
    get_filename_component(path ${path} ABSOLUTE)
    if(IS_DIRECTORY ${path})
      file(GLOB_RECURSE path CONFIGURE_DEPENDS ${path}/*.cc)
    endif()
    list(APPEND sources ${path})
  endforeach()
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# Adds every folder directly under `parent` that has a CMakeLists.txt.
function(serin_add_subdirectories parent)
  file(GLOB lists CONFIGURE_DEPENDS ${parent}/*/CMakeLists.txt)
  foreach(list IN LISTS lists)
    cmake_path(GET list PARENT_PATH folder)
    add_subdirectory(${folder})
  endforeach()
endfunction()
