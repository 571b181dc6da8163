# Tests of the move from Nacos: its protocols, its users and bindings, and its data.
serin_tests(serin-nacos-tests
  Boost::headers
  nlohmann_json::nlohmann_json
  PkgConfig::zip
  serin_client
  serin_crypto
  serin_rules
  serin_secrets
  serin_test_nacos_wire
  serin_test_support
)
add_dependencies(serin-nacos-tests serin serin-admin serin-config serin-portal)
