#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/time/time.h"

#include "admin-service/workloads/observe/observed_state.h"

namespace serin::admin::workloads {

// What a workload needs next: one write, or else to wait.
struct Step {
  std::optional<kube::Mutation> write;
  std::string message;
  v1::Workload::Trouble trouble = v1::Workload::TROUBLE_UNSPECIFIED;
  // Until the wait is over, if that is known.
  absl::Duration rest = absl::InfiniteDuration();
};

// Unset if what was asked for is so already.
using Needed = std::optional<Step>;

Step Wait(std::string message, v1::Workload::Trouble trouble = v1::Workload::TROUBLE_UNSPECIFIED);

// What every plan is made of. Each move is safe by itself: none sends traffic to a subset that the
// proxies may not know or that has no ready pod, and none takes away what may still get traffic.
class Moves {
 public:
  // Notes in `sight` since when the facts that moves wait on have held. `now` is after the look.
  Moves(const Situation& situation, Sight& sight, absl::Time now);

  Needed KeepService() const;
  // Creates its Deployment, or rewrites one that is of another release.
  Needed Deploy(const Version& version, int64_t replicas) const;
  Needed GrowTo(const Version& version, int64_t replicas) const;
  Needed AwaitPods(const Version& version) const;
  Needed AddSubset(const Version& version) const;
  // Adds the subsets that it takes, and lets them spread first unless it is `urgent`.
  Needed RouteAs(const Split& split, bool urgent = false) const;
  // For pods that must get no traffic yet: until the proxies know that the routes name subsets.
  Needed AwaitPinnedRoutes() const;
  Needed RemoveEntry(const Route& route) const;
  Needed PointAutoscalerAt(const Version& version) const;
  // For a version that the entries no longer name: drains it, removes its subset and Deployment,
  // and waits until its pods have gone.
  Needed Retire(const Version& version) const;
  Needed DeleteIfOwn(kube::Kind kind, const Json& object) const;

  // How long ago the cluster was first seen since the last change was asked for.
  absl::Duration Elapsed() const;
  // Until the proxies have had time to learn of the wanted split.
  Needed AwaitWantedRoutes() const;

 private:
  Needed Offer(const Version& version, bool urgent) const;
  Needed Await(const std::string& fact, const google::protobuf::Duration& time,
               absl::string_view what) const;
  std::string InThisChange(absl::string_view fact) const;

  const Situation& situation_;
  const Blueprint& blueprint_;
  const Scene& scene_;
  const Sight& sight_;
  absl::Time now_;
};

}  // namespace serin::admin::workloads
