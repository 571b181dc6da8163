#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"

#include "client/cli/framework/command.h"

namespace serin::cli {

// A parsed command line.
struct CommandLine {
  // The deepest command that the words name, even if the rest is wrong. Points into the root.
  const Command* command = nullptr;
  // Such as "serin branch rules".
  std::string path;
  bool wants_help = false;
  // Why the command cannot run as written.
  absl::Status usage_error;
  Arguments arguments;
};

// Parses the command line, without the program's name. Global options may stand anywhere in it.
CommandLine ParseCommandLine(const Command& root, const std::vector<std::string>& words);

}  // namespace serin::cli
