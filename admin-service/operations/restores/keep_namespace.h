#pragma once

#include <string>
#include <vector>

#include "absl/status/status.h"

#include "admin-service/config/releases/lost_namespace.h"

namespace serin::admin::restores {

// Gives the locked `ns` the releases, branches and secret keys that config replicas serve, and
// announces it. Keys that have changed since the backup are overwritten in its drafts.
absl::Status KeepNamespace(Write& write, Namespace ns, const LostNamespace& lost,
                           std::vector<std::string>& warnings);

// A KeepLostHook: if a restore has set `ns` back, keeps what replicas serve, in a Write of its own.
absl::Status KeepIfLost(Write& write, const Namespace& ns, int64_t spared_draft);

}  // namespace serin::admin::restores
