# A client of Nacos's gRPC protocol that shows every message. tests/compat has the real ones.
serin_library(serin_test_nacos_wire
  PUBLIC nlohmann_json::nlohmann_json serin_proto_nacos serin_test_support)
serin_configure_test_target(serin_test_nacos_wire)
