# The guarantees under seeded faults. docs/reference/reliability.md has the method.
serin_tests(serin-faults-tests
  absl::random_random
  nlohmann_json::nlohmann_json
  serin_client
  serin_http_call
  serin_test_nacos_wire
  serin_test_support
)
add_dependencies(serin-faults-tests serin-admin serin-config serin-portal)
