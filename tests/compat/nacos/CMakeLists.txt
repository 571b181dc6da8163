# Tests that run Nacos's clients, and frameworks that are built on them, against Serin.
serin_tests(serin-nacos-clients-tests nlohmann_json::nlohmann_json serin_client serin_test_support)
target_compile_definitions(serin-nacos-clients-tests PRIVATE
  SERIN_GO_DIR="${PROJECT_BINARY_DIR}/go"
  SERIN_JARS_DIR="${PROJECT_BINARY_DIR}/jars/tests/compat/nacos"
  SERIN_NODE_DIR="${PROJECT_BINARY_DIR}/node")
add_dependencies(serin-nacos-clients-tests serin serin-admin serin-config serin-portal)
