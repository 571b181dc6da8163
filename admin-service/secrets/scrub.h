#pragma once

#include "absl/status/status.h"

#include "admin-service/config/catalog/namespaces.h"
#include "common/secrets/masker.h"

namespace serin::admin {

// Masks values that have just become secret in the reasons that clients gave for rejecting them.
// Those reasons are stored with the clients, and with the app's rollouts and workloads.
absl::Status ScrubReasons(Write& write, const Namespace& ns, const secrets::Masker& masker);

}  // namespace serin::admin
