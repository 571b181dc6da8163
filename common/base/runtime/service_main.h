#pragma once

#include <functional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"

namespace serin {

// The body of a service's main. Takes each flag from the command line or else from its variable
// (--grpc_address from SERIN_GRPC_ADDRESS), starts logging, calls `run` and returns the exit code.
int ServiceMain(int argc, char** argv, absl::string_view purpose,
                const std::function<absl::Status()>& run);

// Whether SIGTERM or SIGINT arrived within `timeout`. Only for use within ServiceMain.
bool WaitForStopSignal(absl::Duration timeout);

// The secret in the file that the setting `flag` names, without white space around it. Refuses a
// missing setting and a secret short enough to guess.
absl::StatusOr<std::string> ReadSecretFile(absl::string_view flag, const std::string& path);

}  // namespace serin
