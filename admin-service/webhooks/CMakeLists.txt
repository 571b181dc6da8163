serin_library(serin_admin_webhooks
  PUBLIC serin_admin_endpoints serin_admin_events
  PRIVATE serin_program_support)
