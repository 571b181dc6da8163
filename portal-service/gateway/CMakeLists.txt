serin_library(serin_portal_gateway
  PUBLIC serin_http serin_portal_auth
  PRIVATE serin_formats nlohmann_json::nlohmann_json)
