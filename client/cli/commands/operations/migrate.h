#pragma once

#include "client/cli/framework/command.h"

// The subcommands of `serin migrate`.
namespace serin::cli {

Command MigrateApolloCommand();
Command MigrateNacosCommand();

}  // namespace serin::cli
