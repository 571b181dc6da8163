serin_library(serin_config_tracking
  PUBLIC serin_resolution serin_rpc serin_proto_internal absl::synchronization
  PRIVATE serin_crypto serin_secrets serin_program_support)
