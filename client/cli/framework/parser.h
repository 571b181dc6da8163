#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"

#include "client/cli/framework/command.h"

namespace serin::cli {

struct CommandLine {
  // As far as the words name one, even if the rest is wrong. Points into the root.
  const Command* command = nullptr;
  // Such as "serin branch rules".
  std::string path;
  bool wants_help = false;
  // Why the command cannot run as written.
  absl::Status usage_error;
  Arguments arguments;
};

// `words` are those after the program's name. Global options may stand anywhere among them.
CommandLine ParseCommandLine(const Command& root, const std::vector<std::string>& words);

}  // namespace serin::cli
