serin_library(serin_model PUBLIC serin_status absl::flat_hash_map absl::flat_hash_set absl::span absl::time)
