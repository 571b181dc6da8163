# Tests that the way back works: under load, through an upgrade, on a full disk and after a restore.
serin_tests(serin-recovery-tests
  nlohmann_json::nlohmann_json
  serin_client
  serin_db
  serin_http_call
  serin_proto_internal
  serin_test_support
)
add_dependencies(serin-recovery-tests serin serin-admin serin-config serin-portal)
