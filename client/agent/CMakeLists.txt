serin_library(serin_agent PUBLIC serin_client serin_files absl::time PRIVATE serin_model serin_stack)
