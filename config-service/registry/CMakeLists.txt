serin_library(serin_config_registry
  PUBLIC serin_config_delivery serin_registry
  PRIVATE serin_crypto serin_program_support)
