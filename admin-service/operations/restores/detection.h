#pragma once

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "admin-service/core/context.h"
#include "common/base/clock.h"
#include "serin/internal/v1/config.pb.h"

// Detects that the database has gone back in time. Only config replicas can tell, so after each
// restart, failover or copy of the database, changes wait for a replica's comparison.
namespace serin::admin::restores {

// Handles a replica's comparison: notes what is lost, and pauses the environment's automatic work
// when a restore is first found. The reply asks for the lost entries' content.
absl::StatusOr<internal::v1::ReportComparisonResponse> RecordComparison(
    InternalWrite& write, const internal::v1::ReportComparisonRequest& report);

// Stops changes from waiting for a replica's comparison where no replica is expected to report, or
// none has in time. Call it often.
class EpochTimer {
 public:
  explicit EpochTimer(const Clock& clock) : clock_(clock) {}

  absl::Status operator()(db::Transaction& tx);

 private:
  const Clock& clock_;
  // The epoch that is being waited in, and since when.
  std::string epoch_;
  absl::Time since_;
};

}  // namespace serin::admin::restores
