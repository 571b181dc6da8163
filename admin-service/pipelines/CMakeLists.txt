serin_library(serin_admin_pipelines
  PUBLIC serin_admin_catalog serin_formats serin_outbound
  PRIVATE absl::str_format nlohmann_json::nlohmann_json)
