serin_add_subdirectories(.)
serin_program(serin-portal
  serin_portal_apollo serin_portal_console serin_service gRPC::grpc++_reflection)
