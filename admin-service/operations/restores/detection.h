#pragma once

#include <optional>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "admin-service/core/context.h"
#include "serin/internal/v1/config.pb.h"

// How the admin service learns that its database has gone back in time. Only config replicas can
// tell, so after each restart, failover or copy of the database, changes wait for their word.
namespace serin::admin::restores {

absl::StatusOr<internal::v1::ReportComparisonResponse> RecordComparison(
    InternalWrite& write, const internal::v1::ReportComparisonRequest& report);

// Ends that wait where no replica is expected to speak, or none has in time. To be called often.
class EpochTimer {
 public:
  absl::Status operator()(db::Transaction& tx);

 private:
  // The epoch that is being waited in, and since when.
  std::string epoch_;
  absl::Time since_;
};

}  // namespace serin::admin::restores
