serin_library(serin_config_replica
  PUBLIC serin_changelog
  PRIVATE serin_crypto serin_files serin_metrics serin_program_support)
