serin_library(serin_agent FROM agent PUBLIC serin_client serin_model serin_process)
serin_library(serin_stack FROM stack
  PUBLIC serin_process serin_rpc serin_secrets
  PRIVATE serin_crypto serin_proto_client absl::str_format nlohmann_json::nlohmann_json)
serin_do_not_optimize(serin_stack)
serin_library(serin_cli FROM cli migrate EXCEPT cli/main.cc
  PUBLIC serin_proto_client serin_rpc
  PRIVATE serin_agent serin_apollo serin_http_call serin_stack absl::random_random absl::str_format
          Boost::url CLI11::CLI11 PkgConfig::mariadb PkgConfig::zip utf8cpp)
serin_do_not_optimize(serin_cli)
add_subdirectory(cli)
