# Language level, optimisation, and the tools that make the build quick.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# targets.cmake decides which files are compiled together.
if(NOT DEFINED CMAKE_UNITY_BUILD)
  set(CMAKE_UNITY_BUILD ON)
endif()

# A project that takes the SDK by FetchContent makes these choices itself.
if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
  endif()
  set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
  find_program(MOLD mold)
  if(MOLD)
    add_link_options(-fuse-ld=mold)
  endif()
endif()
add_link_options(LINKER:--as-needed)

if(SERIN_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -O0 -g1)
  add_link_options(-fsanitize=address,undefined)
endif()

if(SERIN_FUZZ)
  add_compile_options(-fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all -O1 -g1)
  add_link_options(-fsanitize=address,undefined)
endif()

# A designated initializer that leaves fields at their defaults is the house style, and
# GCC 12's -Wrestrict misfires inside std::string.
set(SERIN_WARNINGS -Wall -Wextra -Wshadow=local -Wno-missing-field-initializers -Wno-restrict)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
  # Clang would report what libstdc++ uses inside std::stable_sort.
  list(APPEND SERIN_WARNINGS -Wno-unknown-warning-option -Wno-deprecated-declarations)
endif()
if(SERIN_WARNINGS_AS_ERRORS)
  list(APPEND SERIN_WARNINGS -Werror)
endif()
