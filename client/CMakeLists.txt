serin_library(serin_agent FROM agent PUBLIC serin_client serin_files serin_process)

# What serin-agent shares with the command line: all that `serin agent` needs, and no more.
set(cli_core cli/framework cli/input cli/output cli/commands/config/agent.cc
  cli/commands/config_address.cc cli/commands/parameters.cc)
set(stack_files stack/data_directory.cc stack/env_file.cc)
serin_library(serin_cli_core FROM ${cli_core} ${stack_files}
  PUBLIC serin_agent serin_rpc
  PRIVATE serin_crypto absl::str_format CLI11::CLI11 nlohmann_json::nlohmann_json utf8cpp)
serin_do_not_optimize(serin_cli_core)

serin_library(serin_stack FROM stack EXCEPT ${stack_files}
  PUBLIC serin_cli_core serin_secrets
  PRIVATE serin_crypto absl::str_format nlohmann_json::nlohmann_json)
serin_do_not_optimize(serin_stack)
serin_library(serin_cli FROM cli migrate EXCEPT cli/main.cc ${cli_core}
  PUBLIC serin_cli_core serin_proto_client
  PRIVATE serin_apollo serin_http_call serin_stack absl::random_random absl::str_format
          Boost::url PkgConfig::mariadb PkgConfig::zip utf8cpp)
serin_do_not_optimize(serin_cli)
add_subdirectory(cli)
add_subdirectory(sidecar)
