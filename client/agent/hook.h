#pragma once

#include <filesystem>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace serin::agent {

// Whether a hook has failed the file. Any other failure is trouble on this machine.
bool IsRejection(const absl::Status& failure);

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
// `failure`, of a hook that has since succeeded with another file. What it could not run was then
// named in the first, so that is a verdict.
absl::Status CannotRunAsRejection(const absl::Status& failure);

}  // namespace serin::agent
