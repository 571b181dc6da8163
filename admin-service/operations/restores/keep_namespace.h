#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"

#include "admin-service/config/releases/lost_namespace.h"

namespace serin::admin::restores {

// Gives the locked `ns` the releases, branches and secrecy that config replicas serve, and
// announces it. What has changed since the backup replaces what the drafts have.
absl::Status KeepNamespace(Write& write, Namespace ns, const LostNamespace& lost,
                           std::vector<std::string>& warnings);

// A KeepLostHook.
absl::Status KeepIfLost(Write& write, const Namespace& ns, int64_t spared_draft);

}  // namespace serin::admin::restores
