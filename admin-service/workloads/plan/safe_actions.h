#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/time/time.h"

#include "admin-service/workloads/observe/observed_state.h"

namespace serin::admin::workloads {

// What a workload needs next: one write, or else to wait.
struct PlannedAction {
  std::optional<kube::ObjectWrite> write;
  std::string message;
  v1::Workload::Trouble trouble = v1::Workload::TROUBLE_UNSPECIFIED;
  // The time until the wait is over, if that is known.
  absl::Duration requeue_after = absl::InfiniteDuration();
};

// Unset if the cluster is already as asked.
using MaybeAction = std::optional<PlannedAction>;

PlannedAction Wait(std::string message,
                   v1::Workload::Trouble trouble = v1::Workload::TROUBLE_UNSPECIFIED);

// The actions that the planner composes. Each is safe by itself: none sends traffic to a subset
// that the proxies may not know or that has no ready pod, and none removes what may still get
// traffic.
class SafeActions {
 public:
  // Records in `status` since when each condition that an action waits on has held. `now` must be
  // later than the read of the cluster.
  SafeActions(const ObservedState& observed, WorkloadStatus& status, absl::Time now);

  MaybeAction KeepService() const;
  // Creates the version's Deployment, or rewrites one that is of another release.
  MaybeAction Deploy(const Version& version, int64_t replicas) const;
  MaybeAction GrowTo(const Version& version, int64_t replicas) const;
  MaybeAction AwaitPods(const Version& version) const;
  MaybeAction AddSubset(const Version& version) const;
  // Sets the split on every route. First adds the subsets that it needs and, unless `urgent`, waits
  // for them to reach the proxies.
  MaybeAction RouteAs(const Split& split, bool urgent = false) const;
  // Waits until the proxies know that the routes name subsets, so that new pods get no traffic yet.
  MaybeAction AwaitPinnedRoutes() const;
  MaybeAction RemoveEntry(const Route& route) const;
  MaybeAction PointAutoscalerAt(const Version& version) const;
  // For a version that the entries no longer name: drains it, removes its subset and Deployment,
  // and waits until its pods have gone.
  MaybeAction Retire(const Version& version) const;
  MaybeAction DeleteIfOwn(kube::Kind kind, const Json& object) const;

  // The time since the cluster was first observed in this generation.
  absl::Duration Elapsed() const;
  // Waits until the proxies have had time to learn of the wanted split.
  MaybeAction AwaitWantedRoutes() const;

 private:
  MaybeAction PrepareForTraffic(const Version& version, bool urgent) const;
  MaybeAction Await(const std::string& condition, const google::protobuf::Duration& time,
                    absl::string_view what) const;
  std::string InThisChange(absl::string_view condition) const;

  const ObservedState& observed_;
  const DesiredState& desired_;
  const ObservedObjects& objects_;
  const WorkloadStatus& status_;
  absl::Time now_;
};

}  // namespace serin::admin::workloads
