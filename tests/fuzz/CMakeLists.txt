# The unit tests replay corpus/ through these. run.sh searches for more, with Clang's libFuzzer.
serin_library(serin_fuzz_targets EXCEPT fuzzer
  PUBLIC absl::strings
  PRIVATE serin_config serin_model utf8cpp)
if(SERIN_FUZZ)
  add_subdirectory(fuzzer)
endif()
