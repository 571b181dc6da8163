serin_library(serin_portal_gateway
  PUBLIC serin_http serin_net serin_portal_auth
  PRIVATE serin_formats serin_program_support nlohmann_json::nlohmann_json)
