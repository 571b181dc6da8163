serin_library(serin_admin_stages
  PUBLIC serin_admin_branches serin_admin_gates serin_admin_pipelines
  PRIVATE nlohmann_json::nlohmann_json)
