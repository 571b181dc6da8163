#pragma once

#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/registry/instance_store.h"
#include "admin-service/registry/liveness.h"

namespace serin::admin {

// Stores the transitions and then a config replica's operations, and returns the records that they
// touched. An operation that is refused goes into `response`, and holds up no other.
absl::StatusOr<InstanceRecords> ApplyReport(const LockedRegistry& registry,
                                            const std::vector<Liveness::Transition>& transitions,
                                            const internal::v1::ReportInstancesRequest& request,
                                            internal::v1::ReportInstancesResponse& response);

}  // namespace serin::admin
