serin_library(serin_cli_migration
  PUBLIC serin_cli_framework serin_proto_v1
  PRIVATE serin_apollo serin_formats serin_outbound serin_resolution Boost::url PkgConfig::mariadb
          PkgConfig::zip)
target_compile_options(serin_cli_migration PRIVATE -O1)
