#pragma once

#include "client/cli/commands/commands.h"

namespace serin::cli {

Command ReplicaSecretsCommand();

}  // namespace serin::cli
