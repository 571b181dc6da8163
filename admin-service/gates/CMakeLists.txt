serin_library(serin_admin_gates
  PUBLIC serin_admin_clients serin_admin_endpoints
  PRIVATE nlohmann_json::nlohmann_json)
