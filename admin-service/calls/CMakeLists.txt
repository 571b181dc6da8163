serin_library(serin_admin_calls
  PUBLIC serin_access serin_changelog serin_crypto
  PRIVATE serin_program_support)
