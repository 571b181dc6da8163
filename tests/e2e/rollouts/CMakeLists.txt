# Tests of rollouts, pipelines and health gates.
serin_tests(serin-rollouts-tests
  nlohmann_json::nlohmann_json
  serin_client
  serin_http_call
  serin_test_support
)
add_dependencies(serin-rollouts-tests serin serin-admin serin-config serin-fragile-app serin-portal)
