# Tests of the ways in which applications get their configuration, and of who runs what.
serin_tests(serin-clients-tests
  nlohmann_json::nlohmann_json
  serin_test_support
)
add_dependencies(serin-clients-tests serin serin-admin serin-config serin-portal)
