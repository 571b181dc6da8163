#include "client/cli/commands/operations/migrate.h"

#include "client/cli/commands/commands.h"

namespace serin::cli {

Command MigrateCommand() {
  return {.name = "migrate",
          .summary = "Import another system's data",
          .subcommands = {MigrateApolloCommand(), MigrateNacosCommand()}};
}

}  // namespace serin::cli
