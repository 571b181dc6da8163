serin_library(serin_db
  PUBLIC serin_net serin_status absl::function_ref absl::span absl::synchronization absl::time
  PRIVATE serin_files serin_formats PkgConfig::pqxx absl::flat_hash_map)
