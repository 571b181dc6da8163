# Tests that compare Serin with the programs whose behaviour it promises to match.
serin_tests(serin-compat-tests serin_formats)
target_compile_definitions(serin-compat-tests PRIVATE SERIN_COMPAT_DIR="${CMAKE_CURRENT_SOURCE_DIR}")
