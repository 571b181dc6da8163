serin_library(serin_cli_framework
  PUBLIC serin_cli_input serin_cli_output serin_rpc
  PRIVATE serin_crypto serin_stack CLI11::CLI11 utf8cpp)
# CLI11 is slow to optimise, and runs once.
target_compile_options(serin_cli_framework PRIVATE -O0)
