# Tests that the C++, Java and Go SDKs behave alike, and of the Spring Boot starter.
serin_tests(serin-sdks-tests nlohmann_json::nlohmann_json serin_client serin_test_support)
target_compile_definitions(serin-sdks-tests PRIVATE SERIN_BUILD_DIRECTORY="${PROJECT_BINARY_DIR}")
add_dependencies(serin-sdks-tests serin serin-admin serin-agent serin-config serin-portal serin-sdk-driver)
