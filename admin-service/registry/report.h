#pragma once

#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/registry/liveness.h"
#include "admin-service/registry/slot_store.h"

namespace serin::admin {

// Stores the findings and then a replica's operations, and returns the slots that they touched. An
// operation that is refused goes into `response`, and holds up no other.
absl::StatusOr<Slots> ApplyReport(const LockedRegistry& registry,
                                  const std::vector<Liveness::Finding>& findings,
                                  const internal::v1::ReportInstancesRequest& request,
                                  internal::v1::ReportInstancesResponse& response);

}  // namespace serin::admin
