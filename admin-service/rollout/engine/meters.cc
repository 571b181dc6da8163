#include "admin-service/rollout/engine/meters.h"

#include <algorithm>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"

#include "common/base/macros.h"
#include "common/base/runtime/metrics.h"
#include "serin/internal/v1/rollouts.pb.h"

namespace serin::admin {
namespace {

metrics::Labels LabelFor(v1::Rollout::Status status) {
  return {{"status",
           absl::AsciiStrToLower(absl::StripPrefix(v1::Rollout::Status_Name(status), "STATUS_"))}};
}

metrics::Counter EndedAs(v1::Rollout::Status status) {
  return {"serin_rollouts_ended_total", "Rollouts that this replica has driven to their end",
          LabelFor(status)};
}

metrics::Counter Alerts() {
  return {"serin_rollout_alerts_total",
          "Promotions that were found harmful, and could not be undone"};
}

}  // namespace

absl::Status MeterLiveRollouts(db::Transaction& tx) {
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query("SELECT state FROM rollouts WHERE NOT ended", {}));
  std::vector<v1::Rollout::Status> live;
  for (const db::Row& row : rows) {
    internal::v1::StoredRollout stored;
    if (stored.ParseFromString(row.Bytes("state"))) live.push_back(stored.rollout().status());
  }
  for (const auto status : {v1::Rollout::STATUS_RUNNING, v1::Rollout::STATUS_PAUSED,
                            v1::Rollout::STATUS_ROLLING_BACK}) {
    metrics::Gauge("serin_rollouts", "Rollouts that have not ended", LabelFor(status))
        .Set(static_cast<double>(std::ranges::count(live, status)));
  }
  // Prometheus sees no increase in a series that is born at 1.
  EndedAs(v1::Rollout::STATUS_TERMINAL);
  Alerts();
  return absl::OkStatus();
}

void MeterEndedRollout(v1::Rollout::Status status) { EndedAs(status).Increment(); }

void MeterAlert() { Alerts().Increment(); }

}  // namespace serin::admin
