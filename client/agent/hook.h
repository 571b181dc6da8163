#pragma once

#include <filesystem>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"

namespace serin::agent {

// Whether a hook has rejected the file. Any other failure is trouble on this machine.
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
// Turns a hook's "cannot run" into a rejection, and leaves any other failure alone. Use it once the
// hook has succeeded with another file, which shows that the first file was at fault.
absl::Status CannotRunAsRejection(const absl::Status& failure);

}  // namespace serin::agent
