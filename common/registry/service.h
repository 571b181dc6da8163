#pragma once

#include "absl/status/status.h"

#include "serin/v1/registry.pb.h"

namespace serin::registry {

// The one judge of what operators set on a service: INVALID_FIELD or LIMIT_EXCEEDED.
absl::Status CheckService(const v1::Service& service);
absl::Status CheckSplit(const v1::Service::Split& split);

}  // namespace serin::registry
