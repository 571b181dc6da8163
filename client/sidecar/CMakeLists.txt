serin_program(serin-agent serin_cli_core)
