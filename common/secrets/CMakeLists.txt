serin_library(serin_secrets
  PUBLIC serin_db serin_keys absl::flat_hash_set
  PRIVATE serin_crypto serin_formats absl::synchronization)
