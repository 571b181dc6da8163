serin_library(serin_admin_schemas
  PUBLIC serin_admin_releases nlohmann_json::nlohmann_json
  PRIVATE serin_formats Boost::url PkgConfig::regex)
