serin_library(serin_test_support
  PUBLIC serin_crypto serin_http serin_model serin_proto_client serin_proto_v1 serin_rpc
         serin_stack absl::synchronization GTest::gmock
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::pqxx)
serin_configure_test_target(serin_test_support)
