#include "admin-service/workloads/observe/cluster_reader.h"

#include <utility>

#include "absl/time/clock.h"

#include "common/base/error.h"
#include "common/base/macros.h"

namespace serin::admin::workloads {
namespace {

constexpr absl::Duration kOutagePause = absl::Milliseconds(500);
constexpr absl::Duration kLongestGlance = absl::Seconds(5);

}  // namespace

absl::Status ClusterReader::Admit(const std::string& cluster, absl::Time deadline) const {
  const absl::MutexLock lock(&mutex_);
  const auto outage = outages_.find(cluster);
  if (outage == outages_.end()) return absl::OkStatus();
  if (absl::Now() < outage->second.next_try) return outage->second.failure;
  outage->second.next_try = deadline;
  return absl::OkStatus();
}

absl::StatusOr<ClusterReader::Visit> ClusterReader::Look(const Blueprint& blueprint, bool with_pods,
                                                         absl::Time deadline,
                                                         const std::stop_token& stop) const {
  const std::string& cluster = blueprint.binding.cluster();
  ASSIGN_OR_RETURN(kube::Access access, clusters_.Find(cluster));
  RETURN_IF_ERROR(Admit(cluster, deadline));
  kube::Api api(std::move(access), blueprint.place(), deadline, stop);
  absl::StatusOr<Scene> scene = Observe(api, blueprint, with_pods);

  const absl::MutexLock lock(&mutex_);
  outages_.erase(cluster);
  if (HasReason(scene.status(), reasons::kClusterUnreachable)) {
    outages_[cluster] = {scene.status(), absl::Now() + kOutagePause};
  }
  RETURN_IF_ERROR(scene.status());
  return Visit{std::move(api), *std::move(scene)};
}

absl::StatusOr<const absl::StatusOr<Scene>*> ClusterReader::Glance(
    db::Transaction& tx, const Blueprint& blueprint) const {
  const auto look = [this, blueprint]() -> absl::StatusOr<Scene> {
    ASSIGN_OR_RETURN(Visit visit, Look(blueprint, blueprint.intent.has_canary(),
                                       absl::Now() + kLongestGlance, {}));
    return std::move(visit.scene);
  };
  return tx.Outside<absl::StatusOr<Scene>>(
      absl::StrCat(blueprint.name.str(), " ", blueprint.intent.generation()), look);
}

}  // namespace serin::admin::workloads
