# Tests of the ways in which applications get their configuration, and of who runs what.
serin_tests(serin-clients-tests
  Boost::headers
  nlohmann_json::nlohmann_json
  serin_apollo
  serin_client
  serin_test_support
)
add_dependencies(serin-clients-tests serin serin-agent serin-admin serin-config serin-portal)

# For the test that installs the SDK and builds its example.
target_compile_definitions(serin-clients-tests PRIVATE
  SERIN_SOURCE_DIRECTORY="${PROJECT_SOURCE_DIR}"
  SERIN_BUILD_DIRECTORY="${PROJECT_BINARY_DIR}"
  # A sanitized library needs its own compiler's runtime.
  SERIN_EXAMPLE_COMPILER="$<IF:$<BOOL:${SERIN_SANITIZE}>,${CMAKE_CXX_COMPILER},c++>"
  SERIN_EXAMPLE_FLAGS="$<$<BOOL:${SERIN_SANITIZE}>:-fsanitize=address$<COMMA>undefined>")
