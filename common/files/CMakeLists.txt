serin_library(serin_files PUBLIC serin_status)
