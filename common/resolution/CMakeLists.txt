serin_library(serin_resolution
  PUBLIC serin_model serin_proto_v1 absl::inlined_vector
  PRIVATE serin_crypto)
