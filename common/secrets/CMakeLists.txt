serin_library(serin_secrets
  PUBLIC serin_db absl::flat_hash_set
  PRIVATE serin_crypto serin_files serin_formats absl::synchronization)
