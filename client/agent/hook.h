#pragma once

#include <filesystem>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace serin::agent {

// A shell command that the operator wrote, such as --check.
struct Hook {
  // Runs it with each {} standing for `file`, and does nothing if there is no command. A failure
  // comes with the end of its output. One that runs out of time is killed with its children.
  absl::Status Run(const std::filesystem::path& file) const;

  // For messages.
  std::string name;
  std::string command;
  absl::Duration time_limit;
};

}  // namespace serin::agent
