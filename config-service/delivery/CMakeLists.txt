serin_library(serin_config_delivery
  PUBLIC serin_config_replica serin_proto_client serin_rpc
  PRIVATE serin_program_support)
