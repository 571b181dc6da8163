serin_add_subdirectories(.)
serin_program(serin-config serin_config_apollo serin_config_nacos serin_service
  gRPC::grpc++_reflection)
