#pragma once

#include "absl/status/status.h"
#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "common/db/transaction.h"
#include "serin/internal/v1/config.pb.h"

namespace serin::admin {

// Records what a config replica says of itself and its clients, and clears out old records.
absl::StatusOr<internal::v1::ReportClientsResponse> RecordReport(
    InternalWrite& write, const internal::v1::ReportClientsRequest& report);

// Deletes the records of clients that have left, down to limits::kDepartedClients in each
// environment. Those of apps that do not exist go first, and then the oldest of the apps that have
// most, so that one app's flood erases no other's.
absl::Status TrimDepartedClients(db::Transaction& tx);

}  // namespace serin::admin
