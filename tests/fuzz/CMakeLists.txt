# The unit tests replay corpus/ through these. run.sh searches for more, with Clang's libFuzzer.
serin_library(serin_fuzz_targets
  PUBLIC absl::strings
  PRIVATE serin_config_apollo serin_config_nacos serin_formats utf8cpp)
if(SERIN_FUZZ)
  add_subdirectory(fuzzer)
endif()
