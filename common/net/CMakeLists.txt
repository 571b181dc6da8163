serin_library(serin_net
  PUBLIC serin_files serin_metrics absl::flat_hash_map absl::synchronization absl::time)
