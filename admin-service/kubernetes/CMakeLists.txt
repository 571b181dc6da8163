serin_library(serin_admin_kubernetes
  PUBLIC serin_outbound nlohmann_json::nlohmann_json absl::synchronization
  PRIVATE serin_files serin_formats PkgConfig::yaml)
