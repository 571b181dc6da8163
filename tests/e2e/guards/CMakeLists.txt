# Tests of the guard rails. guard_test.h is the way in.
serin_tests(serin-guards-tests
  nlohmann_json::nlohmann_json
  PkgConfig::zip
  serin_admin
  serin_client
  serin_test_support
)
add_dependencies(serin-guards-tests serin serin-admin serin-config serin-portal)
