serin_library(serin_stack
  PUBLIC serin_files serin_keys serin_rpc absl::function_ref absl::time
  PRIVATE serin_crypto serin_proto_client serin_proto_v1 absl::str_format
          absl::synchronization nlohmann_json::nlohmann_json)
