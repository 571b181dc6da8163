#include "admin-service/workloads/plan/planner.h"

#include <algorithm>

#include "absl/strings/match.h"

#include "admin-service/fleet/reasons.h"
#include "admin-service/workloads/spec/objects.h"
#include "common/base/quote.h"

namespace serin::admin::workloads {
namespace {

using v1::Workload;

// Traffic that is to leave a canary waits this long at most for the stable version to grow.
constexpr absl::Duration kLongestCapacityWait = absl::Minutes(1);
constexpr size_t kMostRejectionBytes = 500;

class Planner {
 public:
  Planner(const Situation& situation, const BranchNews& news, Sight& sight, absl::Time now)
      : situation_(situation),
        blueprint_(situation.blueprint()),
        stable_(blueprint_.stable()),
        canary_(blueprint_.canary()),
        news_(news),
        sight_(sight),
        moves_(situation, sight, now) {}

  Needed Next() const {
    if (blueprint_.state() == Workload::STATE_DELETING) return Delete();
    if (Needed step = Rescue(); step && step->write) return step;
    if (sight_.settled()) return std::nullopt;
    switch (blueprint_.state()) {
      case Workload::STATE_RELEASING:
        return Release();
      case Workload::STATE_CANARY:
        return Canary();
      case Workload::STATE_RATIFYING:
        return Ratify();
      case Workload::STATE_RETRACTING:
        return Retract();
      default:
        return std::nullopt;
    }
  }

 private:
  // Requests that a route sends nowhere are failing now, so this comes before all else.
  Needed Rescue() const {
    std::set<std::string> serving;
    for (const Version* version : blueprint_.versions()) {
      if (ReadyPods(situation_.DeploymentOf(*version)) == 0) continue;
      serving.insert(SubsetName(version->iteration()));
      if (!situation_.IsRouted(*version)) continue;
      if (Needed step = moves_.AddSubset(*version)) return step;
    }
    const auto leads_nowhere = [&serving](const std::string& subset) {
      return absl::StartsWith(subset, kSubsetPrefix) && !serving.contains(subset);
    };
    const bool is_broken = std::ranges::any_of(situation_.traffic(), [&](const Traffic& traffic) {
      return std::ranges::any_of(traffic.subsets, leads_nowhere);
    });
    // An unproven canary is no refuge for the stable version's traffic.
    if (!is_broken || !situation_.CanServe(stable_)) return std::nullopt;
    return moves_.RouteAs({}, /*urgent=*/true);
  }

  Needed Release() const {
    const int64_t live_size = DesiredPods(situation_.DeploymentOf(stable_));
    const bool is_autoscaled = situation_.AutoscalerOf(stable_) != nullptr && live_size > 0;
    Needed deploy =
        moves_.Deploy(stable_, is_autoscaled ? live_size : blueprint_.intent.replicas());
    // If the name is somebody else's, not even a Service is made for it.
    if (deploy && !deploy->write) return deploy;
    if (Needed step = moves_.KeepService()) return step;
    if (deploy) return deploy;
    if (Needed step = moves_.AwaitPods(stable_)) return step;
    if (Needed step = moves_.AddSubset(stable_)) return step;
    if (Needed step = moves_.RouteAs({})) return step;
    for (const Route& former : blueprint_.intent.former_routes()) {
      const auto is_same = [&former](const Route& route) {
        return route.virtual_service() == former.virtual_service();
      };
      if (std::ranges::any_of(blueprint_.routes(), is_same)) continue;
      if (Needed step = moves_.AwaitWantedRoutes()) return step;
      if (Needed step = moves_.RemoveEntry(former)) return step;
    }
    return moves_.PointAutoscalerAt(stable_);
  }

  Needed Canary() const {
    if (Needed step = RestoreStable()) return step;
    if (Needed step = LowerShare()) return step;
    if (Needed step = BringUpCanary()) return step;
    return moves_.PointAutoscalerAt(stable_);
  }

  Needed Ratify() const {
    if (!situation_.HasSplit(WantedSplit(blueprint_)) || !situation_.CanServe(canary_)) {
      if (Needed step = BringUpCanary()) return step;
    }
    if (situation_.CanServe(stable_)) {
      if (Needed step = RefuseAlteredCanary()) return step;
    }
    if (Needed step = moves_.PointAutoscalerAt(canary_)) return step;
    return moves_.Retire(stable_);
  }

  Needed Retract() const {
    if (situation_.IsRouted(canary_)) {
      if (Needed step = RestoreStable()) return step;
      if (Needed step = MakeRoomOnStable()) return step;
      if (Needed step = moves_.RouteAs({})) return step;
    }
    if (Needed step = moves_.PointAutoscalerAt(stable_)) return step;
    if (Needed step = moves_.Retire(canary_)) return step;
    return RestoreStable();
  }

  Needed Delete() const {
    // Then its first release was refused, and all that has its names is somebody else's.
    if (situation_.IsDisplaced(stable_) && !stable_.has_run()) return std::nullopt;
    for (const Route& route : blueprint_.intent.former_routes()) {
      if (Needed step = moves_.RemoveEntry(route)) return step;
    }
    for (const Route& route : blueprint_.routes()) {
      if (Needed step = moves_.RemoveEntry(route)) return step;
    }
    if (Needed step = moves_.Retire(stable_)) return step;
    const Scene& scene = situation_.scene();
    if (Needed step = moves_.DeleteIfOwn(kube::Kind::kDestinationRule, scene.destination_rule)) {
      return step;
    }
    return moves_.DeleteIfOwn(kube::Kind::kService, scene.service);
  }

  // A ratification that was retracted may have deleted it. One that is there is left as it is,
  // since a canary is no time to restart the stable pods.
  Needed RestoreStable() const {
    const Json& live = situation_.DeploymentOf(stable_);
    if (!live.is_null() && !kube::IsTerminating(live)) return std::nullopt;
    return moves_.Deploy(stable_, FullSize());
  }

  // An autoscaler, or a person, may have shrunk the stable version while the canary had its load.
  Needed MakeRoomOnStable() const {
    const Json& live = situation_.DeploymentOf(stable_);
    const bool has_time = moves_.Elapsed() < kLongestCapacityWait;
    if (has_time || situation_.AutoscalerOf(stable_) == nullptr || DesiredPods(live) == 0) {
      if (Needed step = moves_.GrowTo(stable_, FullSize())) return step;
    }
    // As many as Kubernetes keeps up in a rolling update, so that one bad pod holds nothing up.
    if (!has_time || ReadyPods(live) >= FullSize() - (FullSize() / 4)) return std::nullopt;
    return Wait("before it takes the traffic back, " +
                ReadinessOf(live, situation_.scene().PodsOf(stable_.iteration())));
  }

  // Less traffic does not wait for the canary to be well.
  Needed LowerShare() const {
    const Split wanted = WantedSplit(blueprint_);
    Split kept = wanted;
    bool has_too_much = false;
    for (const Traffic& traffic : situation_.traffic()) {
      const int weight = traffic.WeightOf(canary_.iteration());
      has_too_much = has_too_much || weight > wanted.weight ||
                     (!traffic.header.empty() && traffic.header != wanted.header);
      kept.weight = std::min(kept.weight, weight);
      if (traffic.header != wanted.header) kept.header.clear();
    }
    if (!has_too_much) return std::nullopt;
    if (Needed step = MakeRoomOnStable()) return step;
    return moves_.RouteAs(kept);
  }

  Needed BringUpCanary() const {
    const Split wanted = WantedSplit(blueprint_);
    const int64_t size = CanarySize(FullSize(), wanted.weight);
    const bool has_branch = !blueprint_.intent.canary().branch().empty();
    if (has_branch && news_.deleted) {
      return Wait("the canary's branch has been deleted; retract it", Workload::TROUBLE_REFUSED);
    }
    if (Needed step = moves_.KeepService()) return step;
    // A route without a subset would reach the new pods as soon as they were ready.
    const bool can_pin = ReadyPods(situation_.DeploymentOf(stable_)) > 0;
    if (can_pin && !situation_.IsPinned()) {
      if (Needed step = moves_.RouteAs({})) return step;
    }
    if (Needed deploy = moves_.Deploy(canary_, size)) {
      if (Needed step = can_pin ? moves_.AwaitPinnedRoutes() : std::nullopt) return step;
      if (!has_branch || news_.served) return deploy;
      return Wait("waiting for every config replica to serve the branch to " + canary_.label());
    }
    if (Needed step = RefuseAlteredCanary()) return step;
    if (Needed step = moves_.GrowTo(canary_, size)) return step;
    if (Needed step = AwaitCanary(has_branch)) return step;
    if (Needed step = moves_.AddSubset(canary_)) return step;
    return moves_.RouteAs(wanted);
  }

  // Writing it again would restart pods that have traffic, and fight whatever has changed it.
  Needed RefuseAlteredCanary() const {
    if (!sight_.canary().altered()) return std::nullopt;
    return Wait(absl::StrCat("the pod template of ", blueprint_.DeploymentName(canary_.iteration()),
                             " has been changed, so it is not the canary that was started; undo "
                             "that change, or retract it"),
                Workload::TROUBLE_REFUSED);
  }

  Needed AwaitCanary(bool has_branch) const {
    if (!has_branch) return moves_.AwaitPods(canary_);
    const auto [waiting, rejecting] =
        FetchingOf(situation_.scene().PodsOf(canary_.iteration()), news_.clients);
    // First, since it is why such a pod does not get ready.
    if (rejecting != nullptr) {
      return Wait(absl::StrCat(Quote(rejecting->id.empty() ? rejecting->ip : rejecting->id),
                               kBeforeQuotedReason, Quote(rejecting->reason, kMostRejectionBytes)),
                  Workload::TROUBLE_UNHEALTHY);
    }
    if (Needed step = moves_.AwaitPods(canary_)) return step;
    if (waiting.empty()) return std::nullopt;
    return Wait(absl::StrCat("waiting for ", QuoteSome(waiting), " to fetch the branch, as label ",
                             canary_.label()));
  }

  int64_t FullSize() const { return std::max(1, sight_.canary().full_size()); }

  const Situation& situation_;
  const Blueprint& blueprint_;
  const Version& stable_;
  const Version& canary_;
  const BranchNews& news_;
  const Sight& sight_;
  const Moves moves_;
};

}  // namespace

Needed NextStep(const Situation& situation, const BranchNews& news, Sight& sight, absl::Time now) {
  return Planner(situation, news, sight, now).Next();
}

int64_t CanarySize(int64_t full_size, int weight) {
  return std::max<int64_t>(1, ((full_size * weight) + 99) / 100);
}

}  // namespace serin::admin::workloads
