serin_library(serin_cli_output PUBLIC serin_model PRIVATE serin_formats absl::str_format utf8cpp)
