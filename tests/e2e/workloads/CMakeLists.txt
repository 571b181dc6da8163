# Tests of workloads and canaries, against a real Kubernetes API server.
serin_tests(serin-workloads-tests
  serin_admin
  serin_client
  serin_test_support
)
add_dependencies(serin-workloads-tests serin serin-admin serin-config serin-portal)
target_compile_definitions(serin-workloads-tests PRIVATE
  SERIN_CONSOLE_TESTS="${PROJECT_SOURCE_DIR}/tests/console/run.sh")
