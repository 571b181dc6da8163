# Tests that need no process and no database. The folders mirror the source tree.
serin_tests(serin-unit-tests
  nlohmann_json::nlohmann_json
  rapidcheck
  serin_admin_drafts
  serin_admin_registry
  serin_admin_rollouts
  serin_admin_stages
  serin_admin_workloads
  serin_agent
  serin_cli_commands
  serin_config_apollo
  serin_config_registry
  serin_config_replica
  serin_formats
  serin_model
)
