serin_library(serin_portal FROM apollo auth gateway PUBLIC serin_http serin_rpc PRIVATE serin_apollo)
serin_program(serin-portal serin_portal serin_service gRPC::grpc++_reflection)
