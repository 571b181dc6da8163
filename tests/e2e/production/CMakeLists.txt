# Tests of what running Serin in production takes: TLS, limits, draining, snapshots and deployment.
serin_tests(serin-production-tests
  nlohmann_json::nlohmann_json
  serin_client
  serin_proto_internal
  serin_test_support
)
add_dependencies(serin-production-tests serin serin-admin serin-config serin-portal)
