# Tests that run other projects' programs against Serin, or compare Serin with them.
serin_tests(serin-compat-tests nlohmann_json::nlohmann_json serin_files serin_test_support)
target_compile_definitions(serin-compat-tests PRIVATE
  SERIN_COMPAT_DIR="${CMAKE_CURRENT_SOURCE_DIR}"
  SERIN_GO_DIR="${PROJECT_BINARY_DIR}/go"
  SERIN_JARS_DIR="${PROJECT_BINARY_DIR}/jars/tests/compat"
  SERIN_NODE_DIR="${PROJECT_BINARY_DIR}/node")
add_dependencies(serin-compat-tests serin serin-admin serin-config serin-portal)

add_subdirectory(nacos)
