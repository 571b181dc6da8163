serin_library(serin_config FROM core protocols
  PUBLIC serin_changelog serin_http serin_proto_client serin_rpc
  PRIVATE serin_apollo absl::random_random Boost::headers utf8cpp)
serin_program(serin-config serin_config serin_service gRPC::grpc++_reflection)
