serin_library(serin_rpc
  PUBLIC serin_model protobuf::libprotobuf gRPC::grpc++ absl::time
  PRIVATE serin_metrics serin_proto_errors)
