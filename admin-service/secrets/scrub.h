#pragma once

#include "absl/status/status.h"

#include "admin-service/config/catalog/namespaces.h"
#include "common/secrets/masker.h"

namespace serin::admin {

// Takes values that have just become secret out of what clients have said in rejecting them,
// wherever that is kept: with the clients, and with the app's rollouts and workloads.
absl::Status ScrubReasons(Write& write, const Namespace& ns, const secrets::Masker& masker);

}  // namespace serin::admin
