# Tests that need no process and no database. The folders mirror the source tree.
serin_tests(serin-unit-tests
  nlohmann_json::nlohmann_json
  rapidcheck
  serin_admin
  serin_agent
  serin_apollo
  serin_cli
  serin_config
  serin_model
  serin_fuzz_targets
  serin_model
  serin_secrets
)
