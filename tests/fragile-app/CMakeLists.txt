# An application that dies of a bad release, for the tests of health gates.
serin_program(serin-fragile-app CURL::libcurl nlohmann_json::nlohmann_json serin_client)
target_compile_options(serin-fragile-app PRIVATE -O0)
