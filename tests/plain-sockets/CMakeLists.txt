# The least that a server can do for long polls, as a yardstick for the benchmarks.
serin_program(serin-plain-sockets serin_base)
