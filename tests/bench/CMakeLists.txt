# Benchmarks on the real services, one subject a file. They are built with the tests, and run by hand.
pkg_check_modules(nghttp2 REQUIRED IMPORTED_TARGET libnghttp2)
serin_tests(serin-bench
  nlohmann_json::nlohmann_json PkgConfig::nghttp2 PkgConfig::regex PkgConfig::zip serin_client
  serin_test_support)
# Unlike a test, it must keep up with what it measures.
target_compile_options(serin-bench PRIVATE -O2)
serin_use_precompiled(serin-bench serin_precompiled)
add_dependencies(serin-bench serin serin-admin serin-config serin-plain-sockets serin-portal)
