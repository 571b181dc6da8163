#pragma once

#include <string>

#include "client/cli/framework/command.h"

namespace serin::cli {

// A command's usage line, and its whole --help, whose layout docs/reference/generate.sh parses.
// `path` is how the command is called, such as "serin branch rules".
std::string UsageOf(const Command& command, const std::string& path);
std::string HelpFor(const Command& command, const std::string& path);

}  // namespace serin::cli
