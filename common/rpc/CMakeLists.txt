serin_library(serin_rpc
  PUBLIC serin_status protobuf::libprotobuf gRPC::grpc++ absl::time
  PRIVATE serin_model serin_proto_errors)
