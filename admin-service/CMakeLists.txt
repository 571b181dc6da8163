add_subdirectory(core/migrations)
serin_library(serin_admin EXCEPT main.cc core/migrations
  PUBLIC serin_changelog serin_crypto serin_http_call serin_rpc nlohmann_json::nlohmann_json
  PRIVATE Boost::url PkgConfig::regex PkgConfig::yaml absl::str_format)
serin_program(serin-admin serin_admin serin_admin_migrations serin_service)
