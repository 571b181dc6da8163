# Today's programs, on what each release stored. record.sh makes the recordings.
serin_tests(serin-upgrade-tests
  nlohmann_json::nlohmann_json
  serin_test_support
)
add_dependencies(serin-upgrade-tests serin serin-admin serin-config serin-portal)
