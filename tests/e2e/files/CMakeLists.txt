# Tests of files by key, of Spring's profiles and of foreign formats. file_test.h is the way in.
serin_tests(serin-files-tests nlohmann_json::nlohmann_json serin_client serin_test_support)
add_dependencies(serin-files-tests serin serin-admin serin-config serin-portal)
