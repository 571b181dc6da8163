#include "admin-service/workloads/observe/cluster_reader.h"

#include <utility>

#include "absl/time/clock.h"

#include "common/base/error.h"
#include "common/base/macros.h"

namespace serin::admin::workloads {
namespace {

constexpr absl::Duration kOutagePause = absl::Milliseconds(500);
constexpr absl::Duration kHandlerTimeout = absl::Seconds(5);

}  // namespace

absl::Status ClusterReader::Admit(const std::string& cluster, absl::Time deadline) const {
  const absl::MutexLock lock(&mutex_);
  const auto outage = outages_.find(cluster);
  if (outage == outages_.end()) return absl::OkStatus();
  if (clock_.Now() < outage->second.next_try) return outage->second.failure;
  outage->second.next_try = clock_.Now() + (deadline - absl::Now());
  return absl::OkStatus();
}

absl::StatusOr<ClusterReader::Result> ClusterReader::Observe(const DesiredState& desired,
                                                             bool with_pods, absl::Time deadline,
                                                             const std::stop_token& stop) const {
  const std::string& cluster = desired.binding.cluster();
  ASSIGN_OR_RETURN(kube::Access access, clusters_.Find(cluster));
  RETURN_IF_ERROR(Admit(cluster, deadline));
  kube::Api api(std::move(access), desired.namespace_ref(), deadline, stop);
  absl::StatusOr<ObservedObjects> objects = ObserveObjects(api, desired, with_pods);

  const absl::MutexLock lock(&mutex_);
  outages_.erase(cluster);
  if (HasReason(objects.status(), reasons::kClusterUnreachable)) {
    outages_[cluster] = {objects.status(), clock_.Now() + kOutagePause};
  }
  RETURN_IF_ERROR(objects.status());
  return Result{std::move(api), *std::move(objects)};
}

absl::StatusOr<const absl::StatusOr<ObservedObjects>*> ClusterReader::ObserveForHandler(
    db::Transaction& tx, const DesiredState& desired) const {
  const auto observe = [this, desired]() -> absl::StatusOr<ObservedObjects> {
    ASSIGN_OR_RETURN(Result read, Observe(desired, desired.spec.has_canary(),
                                          absl::Now() + kHandlerTimeout, {}));
    return std::move(read.objects);
  };
  return tx.CallOutside<absl::StatusOr<ObservedObjects>>(
      absl::StrCat(desired.name.str(), " ", desired.spec.generation()), observe);
}

}  // namespace serin::admin::workloads
