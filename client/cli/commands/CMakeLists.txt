serin_library(serin_cli_commands
  PUBLIC serin_cli_framework serin_proto_v1 serin_proto_client
  PRIVATE serin_agent serin_apollo serin_cli_migration serin_formats serin_outbound serin_registry
          serin_resolution serin_stack absl::random_random)
# These wait on the network, so optimising them costs build time and saves little.
target_compile_options(serin_cli_commands PRIVATE -O0)
