# The judge of rollouts against simulated fleets. docs/internals/verdicts.md has the method.
serin_tests(serin-simulation-tests absl::random_random serin_admin)
# Unlike other tests, it mostly computes.
target_compile_options(serin-simulation-tests PRIVATE -O2)
serin_use_precompiled(serin-simulation-tests serin_precompiled)
