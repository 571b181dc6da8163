serin_library(serin_rpc
  PUBLIC serin_dial serin_model serin_net protobuf::libprotobuf gRPC::grpc++ absl::time
  PRIVATE serin_metrics serin_proto_errors serin_tls absl::random_random gRPC::grpc)
