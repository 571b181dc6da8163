serin_program(serin serin_cli)
