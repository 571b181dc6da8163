#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "client/cli/framework/command.h"
#include "client/cli/framework/portal.h"
#include "serin/v1/keys.pb.h"

namespace serin::cli {

// Which apps are open to clients without an access key.

// Lists the access settings under `parent`: an environment, an app, or an app in an environment.
absl::StatusOr<std::vector<v1::AppAccess>> FetchAppAccess(const Portal& portal,
                                                          const std::string& parent);

// "open to anybody, by its own setting".
std::string AccessText(const v1::AppAccess& access);

// `serin app open` and `serin app close`.
Command OpenAppCommand();
Command CloseAppCommand();

}  // namespace serin::cli
