#pragma once

#include <cstdint>

#include "absl/status/status.h"
#include "absl/time/time.h"

#include "admin-service/registry/locked_registry.h"

namespace serin::admin {

// Removes what instances have left behind for longer than `retention`: their overlays, and services
// that only they had made. Also drops the log's deletions from before `old_revision`.
absl::Status Sweep(const LockedRegistry& registry, absl::Duration retention, int64_t old_revision);

}  // namespace serin::admin
