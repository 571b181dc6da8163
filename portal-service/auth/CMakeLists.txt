serin_library(serin_portal_auth
  PUBLIC serin_access serin_http serin_proto_internal serin_resolution
  PRIVATE serin_program_support)
