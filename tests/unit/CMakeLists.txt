# Tests that need no process and no database. The folders mirror the source tree.
serin_tests(serin-unit-tests
  rapidcheck
  serin_formats
  serin_model
)
