serin_program(serin-fuzzer serin_fuzz_targets)
target_link_options(serin-fuzzer PRIVATE -fsanitize=fuzzer)
