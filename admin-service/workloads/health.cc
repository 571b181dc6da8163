#include "admin-service/workloads/health.h"

#include <algorithm>

#include "admin-service/workloads/observe/status.h"
#include "admin-service/workloads/workload_store.h"
#include "common/base/macros.h"

namespace serin::admin::workloads {
namespace {

constexpr absl::Duration kLongestUnseen = absl::Seconds(10);
// One restart is tolerated, as it is for a client.
constexpr int kTooManyRestarts = 2;

std::string BreachOf(const WorkloadRecord& record, const v1::Workload::Version& watched) {
  const WorkloadStatus::Canary& seen = record.status.canary();
  if (record.desired.spec.interrupted()) {
    return "the canary of " + record.desired.id() + " was retracted by hand";
  }
  if (seen.altered()) return "the pod template of " + watched.deployment() + " has been changed";
  if (seen.was_down() || (record.status.settled() && watched.ready_replicas() == 0)) {
    return watched.deployment() + " was left without a ready pod";
  }
  if (seen.most_restarts() < kTooManyRestarts) return "";
  return absl::StrCat("a pod of ", watched.deployment(), " restarted ", seen.most_restarts(),
                      " times");
}

std::string InconclusiveReasonOf(const v1::Workload& shown, const v1::Workload::Version& watched,
                                 absl::Duration unseen) {
  if (shown.trouble() != v1::Workload::TROUBLE_UNSPECIFIED) return shown.message();
  if (!shown.settled()) return watched.deployment() + " is still being changed";
  if (unseen > kLongestUnseen) return "the cluster has not been seen lately";
  if (watched.ready_replicas() < watched.replicas()) {
    return "not every pod of " + watched.deployment() + " is ready";
  }
  if (!shown.has_canary() || watched.weight() == shown.weight()) return "";
  return absl::StrCat(watched.deployment(), " has ", watched.weight(), "% of the traffic, not ",
                      shown.weight(), "%");
}

}  // namespace

absl::StatusOr<std::optional<verdict::PodHealth>> LoadPodHealth(db::Transaction& tx,
                                                                const ResourceName& rollout,
                                                                absl::Time now) {
  ASSIGN_OR_RETURN(const std::vector<WorkloadRecord> records, FindSteeredBy(tx, rollout));
  if (records.empty()) return std::nullopt;
  verdict::PodHealth health;
  for (const WorkloadRecord& record : records) {
    const v1::Workload shown = Show(record.desired, record.status);
    const v1::Workload::Version& watched = shown.has_canary() ? shown.canary() : shown.stable();
    const absl::Duration unseen = now - absl::FromUnixMicros(record.status.observe_micros());
    health.ready += watched.ready_replicas();
    health.age = std::max(health.age, unseen);
    if (health.breach.empty()) health.breach = BreachOf(record, watched);
    if (health.inconclusive_reason.empty())
      health.inconclusive_reason = InconclusiveReasonOf(shown, watched, unseen);
    if (!health.canary.empty()) continue;
    health.canary = VersionName(watched.iteration());
    if (shown.has_canary()) health.stable = VersionName(shown.stable().iteration());
  }
  return health;
}

}  // namespace serin::admin::workloads
