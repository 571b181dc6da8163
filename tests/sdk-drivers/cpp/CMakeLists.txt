serin_program(serin-sdk-driver nlohmann_json::nlohmann_json serin_client)
serin_do_not_optimize(serin-sdk-driver)
