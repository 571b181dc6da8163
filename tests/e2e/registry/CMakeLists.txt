# Tests of the service registry. registry_test.h is the way in.
serin_tests(serin-registry-tests
  Boost::headers
  nlohmann_json::nlohmann_json
  serin_client
  serin_proto_internal
  serin_test_support
)
add_dependencies(serin-registry-tests serin serin-admin serin-config serin-portal)
