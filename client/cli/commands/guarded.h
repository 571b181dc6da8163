#pragma once

#include <cstdint>

#include "client/cli/framework/command.h"

namespace serin::cli {

enum class Revertible : uint8_t { kNo, kYes };

// For a command whose change may need approval, or meet a freeze. Adds --reason, --at, --emergency
// and maybe --revert-after, and sends the change as a change request when those or the environment
// ask for one. If the request has to wait, the command ends there, by showing it.
Command Guarded(Command command, Revertible revertible = Revertible::kNo);

}  // namespace serin::cli
