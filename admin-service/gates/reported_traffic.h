#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/gates/observe_clients.h"
#include "admin-service/gates/series.h"

// The requests that clients report on their streams, as the judge takes them.
namespace serin::admin {

struct Reporting {
  int clients = 0;
  // The usual time between one client's reports.
  absl::Duration interval;
};

// Of the live clients that count, those that have reported lately.
absl::StatusOr<Reporting> FindReporting(db::Transaction& tx, int64_t environment_id,
                                        const std::vector<Observation>& observations,
                                        absl::Time now);

absl::StatusOr<std::vector<verdict::Round>> LoadReportedRounds(
    db::Transaction& tx, int64_t environment_id, const std::vector<Observation>& observations,
    const RoundTimes& times);

}  // namespace serin::admin
