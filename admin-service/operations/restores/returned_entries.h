#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "google/protobuf/empty.pb.h"

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/core/context.h"
#include "serin/internal/v1/config.pb.h"

// Receives from config replicas the content of the entries that a restored database has lost.
namespace serin::admin::restores {

absl::StatusOr<EnvironmentRecord> ReportersEnvironment(db::Transaction& tx,
                                                       const std::string& text);
// What the entry is about, as far as its key tells.
absl::StatusOr<ResourceName> NameOfEntry(const EnvironmentRecord& env,
                                         const internal::v1::Snapshot::Entry& entry);

absl::StatusOr<google::protobuf::Empty> StoreLostEntry(
    InternalWrite& write, const internal::v1::ReturnLostEntryRequest& request);

}  // namespace serin::admin::restores
