# Tests that need no process and no database. The folders mirror the source tree.
serin_tests(serin-unit-tests
  rapidcheck
  serin_cli_commands
  serin_formats
  serin_model
)
