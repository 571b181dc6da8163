#pragma once

#include <set>
#include <string>

#include "client/cli/framework/portal.h"
#include "common/model/id.h"

namespace serin::cli {

// The lower-case ids of the apps that admit clients without an access key.
absl::StatusOr<std::set<std::string>> ListOpenApps(const Portal& portal, const Id& env);

}  // namespace serin::cli
