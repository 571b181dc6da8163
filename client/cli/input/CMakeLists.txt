serin_library(serin_cli_input
  PUBLIC serin_dial serin_model absl::time
  PRIVATE serin_formats serin_stack nlohmann_json::nlohmann_json)
