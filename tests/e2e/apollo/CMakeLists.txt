# Tests of the move from Apollo: its Open API, its exports, its databases, and folders of drafts.
serin_tests(serin-apollo-tests
  PkgConfig::zip
  serin_apollo
  serin_client
  serin_test_support
)
add_dependencies(serin-apollo-tests serin serin-admin serin-config serin-portal)
