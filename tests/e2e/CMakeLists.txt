serin_add_subdirectories(.)
