# Benchmarks on the real services, one a file. They are built with the tests, and run by hand.
serin_tests(serin-bench serin_client serin_test_support)
add_dependencies(serin-bench serin serin-admin serin-config serin-portal)
