# Tests of the real programs and a real PostgreSQL. tests/support/stack_test.h is the way in.
serin_tests(serin-core-tests
  nlohmann_json::nlohmann_json
  rapidcheck
  serin_rules
  serin_db
  serin_proto_internal
  serin_test_support
)
foreach(program IN ITEMS serin serin-admin serin-config serin-portal)
  if(TARGET ${program})
    add_dependencies(serin-core-tests ${program})
  endif()
endforeach()
