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
  // Until the wait is over, if that is known.
  absl::Duration requeue_after = absl::InfiniteDuration();
};

// Unset if what was asked for is so already.
using MaybeAction = std::optional<PlannedAction>;

PlannedAction Wait(std::string message,
                   v1::Workload::Trouble trouble = v1::Workload::TROUBLE_UNSPECIFIED);

// What every plan is made of. Each move is safe by itself: none sends traffic to a subset that the
// proxies may not know or that has no ready pod, and none takes away what may still get traffic.
class SafeActions {
 public:
  // Notes in `sight` since when the facts that moves wait on have held. `now` is after the look.
  SafeActions(const ObservedState& observed, WorkloadStatus& status, absl::Time now);

  MaybeAction KeepService() const;
  // Creates its Deployment, or rewrites one that is of another release.
  MaybeAction Deploy(const Version& version, int64_t replicas) const;
  MaybeAction GrowTo(const Version& version, int64_t replicas) const;
  MaybeAction AwaitPods(const Version& version) const;
  MaybeAction AddSubset(const Version& version) const;
  // Adds the subsets that it takes, and lets them spread first unless it is `urgent`.
  MaybeAction RouteAs(const Split& split, bool urgent = false) const;
  // For pods that must get no traffic yet: until the proxies know that the routes name subsets.
  MaybeAction AwaitPinnedRoutes() const;
  MaybeAction RemoveEntry(const Route& route) const;
  MaybeAction PointAutoscalerAt(const Version& version) const;
  // For a version that the entries no longer name: drains it, removes its subset and Deployment,
  // and waits until its pods have gone.
  MaybeAction Retire(const Version& version) const;
  MaybeAction DeleteIfOwn(kube::Kind kind, const Json& object) const;

  // How long ago the cluster was first seen since the last change was asked for.
  absl::Duration Elapsed() const;
  // Until the proxies have had time to learn of the wanted split.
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
