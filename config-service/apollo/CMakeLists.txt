serin_library(serin_config_apollo
  PUBLIC serin_config_delivery serin_http
  PRIVATE serin_apollo serin_crypto serin_formats nlohmann_json::nlohmann_json)
