# An application that dies of a bad release, for the tests of health gates.
serin_program(serin-fragile-app CURL::libcurl nlohmann_json::nlohmann_json serin_client)
serin_do_not_optimize(serin-fragile-app)
