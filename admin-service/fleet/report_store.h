#pragma once

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "serin/internal/v1/config.pb.h"

namespace serin::admin {

// Records what a config replica says of itself and its clients, and clears out old records.
absl::StatusOr<internal::v1::ReportClientsResponse> RecordReport(
    InternalWrite& write, const internal::v1::ReportClientsRequest& report);

}  // namespace serin::admin
