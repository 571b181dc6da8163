serin_library(serin_config FROM core protocols
  PUBLIC serin_changelog serin_http serin_proto_client serin_proto_nacos serin_rpc nlohmann_json::nlohmann_json
  PRIVATE serin_apollo absl::random_random Boost::headers Boost::url utf8cpp)
serin_program(serin-config serin_config serin_service gRPC::grpc++_reflection)
