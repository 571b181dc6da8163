serin_library(serin_config_nacos
  PUBLIC serin_config_registry serin_http
  PRIVATE serin_crypto Boost::headers nlohmann_json::nlohmann_json utf8cpp)
