#include "admin-service/workloads/plan/planner.h"

#include <algorithm>

#include "absl/strings/match.h"

#include "admin-service/fleet/rejection_reasons.h"
#include "common/base/quote.h"

namespace serin::admin::workloads {
namespace {

using v1::Workload;

// Traffic that is to leave a canary waits this long at most for the stable version to grow.
constexpr absl::Duration kLongestCapacityWait = absl::Minutes(1);
constexpr size_t kMostRejectionBytes = 500;

class Planner {
 public:
  Planner(const ObservedState& observed, const CanaryBranchStatus& branch_status,
          WorkloadStatus& status, absl::Time now)
      : observed_(observed),
        desired_(observed.desired()),
        stable_(desired_.stable()),
        canary_(desired_.canary()),
        branch_status_(branch_status),
        status_(status),
        actions_(observed, status, now) {}

  MaybeAction Next() const {
    if (desired_.state() == Workload::STATE_DELETING) return Delete();
    if (MaybeAction action = RepairRoutes(); action && action->write) return action;
    if (status_.settled()) return std::nullopt;
    switch (desired_.state()) {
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
  MaybeAction RepairRoutes() const {
    std::set<std::string> serving;
    for (const Version* version : desired_.versions()) {
      if (ReadyPods(observed_.DeploymentOf(*version)) == 0) continue;
      serving.insert(SubsetName(version->iteration()));
      if (!observed_.IsRouted(*version)) continue;
      if (MaybeAction action = actions_.AddSubset(*version)) return action;
    }
    const auto leads_nowhere = [&serving](const std::string& subset) {
      return absl::StartsWith(subset, kSubsetPrefix) && !serving.contains(subset);
    };
    const bool is_broken = std::ranges::any_of(observed_.traffic(), [&](const Traffic& traffic) {
      return std::ranges::any_of(traffic.subsets, leads_nowhere);
    });
    // The stable version's traffic is never moved to an unproven canary.
    if (!is_broken || !observed_.CanServe(stable_)) return std::nullopt;
    return actions_.RouteAs({}, /*urgent=*/true);
  }

  MaybeAction Release() const {
    const int64_t live_size = DesiredPods(observed_.DeploymentOf(stable_));
    const bool is_autoscaled = observed_.AutoscalerOf(stable_) != nullptr && live_size > 0;
    MaybeAction deploy =
        actions_.Deploy(stable_, is_autoscaled ? live_size : desired_.spec.replicas());
    // If the name is somebody else's, not even a Service is made for it.
    if (deploy && !deploy->write) return deploy;
    if (MaybeAction action = actions_.KeepService()) return action;
    if (deploy) return deploy;
    if (MaybeAction action = actions_.AwaitPods(stable_)) return action;
    if (MaybeAction action = actions_.AddSubset(stable_)) return action;
    if (MaybeAction action = actions_.RouteAs({})) return action;
    for (const Route& former : desired_.spec.former_routes()) {
      const std::string& name = former.virtual_service();
      if (std::ranges::count(desired_.routes(), name, &Route::virtual_service) > 0) continue;
      if (MaybeAction action = actions_.AwaitWantedRoutes()) return action;
      if (MaybeAction action = actions_.RemoveEntry(former)) return action;
    }
    return actions_.PointAutoscalerAt(stable_);
  }

  MaybeAction Canary() const {
    if (MaybeAction action = RestoreStable()) return action;
    if (MaybeAction action = LowerShare()) return action;
    if (MaybeAction action = BringUpCanary()) return action;
    return actions_.PointAutoscalerAt(stable_);
  }

  MaybeAction Ratify() const {
    if (!observed_.HasSplit(WantedSplit(desired_)) || !observed_.CanServe(canary_)) {
      if (MaybeAction action = BringUpCanary()) return action;
    }
    if (observed_.CanServe(stable_)) {
      if (MaybeAction action = RefuseAlteredCanary()) return action;
    }
    if (MaybeAction action = actions_.PointAutoscalerAt(canary_)) return action;
    return actions_.Retire(stable_);
  }

  MaybeAction Retract() const {
    if (observed_.IsRouted(canary_)) {
      if (MaybeAction action = RestoreStable()) return action;
      if (MaybeAction action = MakeRoomOnStable()) return action;
      if (MaybeAction action = actions_.RouteAs({})) return action;
    }
    if (MaybeAction action = actions_.PointAutoscalerAt(stable_)) return action;
    if (MaybeAction action = actions_.Retire(canary_)) return action;
    return RestoreStable();
  }

  MaybeAction Delete() const {
    // Its first release was refused, so every object with its names is somebody else's.
    if (observed_.IsNameTaken(stable_) && !stable_.has_run()) return std::nullopt;
    for (const Route& route : desired_.spec.former_routes()) {
      if (MaybeAction action = actions_.RemoveEntry(route)) return action;
    }
    for (const Route& route : desired_.routes()) {
      if (MaybeAction action = actions_.RemoveEntry(route)) return action;
    }
    if (MaybeAction action = actions_.Retire(stable_)) return action;
    const ObservedObjects& objects = observed_.objects();
    if (MaybeAction action =
            actions_.DeleteIfOwn(kube::Kind::kDestinationRule, objects.destination_rule)) {
      return action;
    }
    return actions_.DeleteIfOwn(kube::Kind::kService, objects.service);
  }

  // Recreates the stable Deployment, which a retracted ratification may have deleted. An existing
  // one is left alone, since the stable pods must not restart during a canary.
  MaybeAction RestoreStable() const {
    const Json& live = observed_.DeploymentOf(stable_);
    if (!live.is_null() && !kube::IsTerminating(live)) return std::nullopt;
    return actions_.Deploy(stable_, FullSize());
  }

  // An autoscaler, or a person, may have shrunk the stable version while the canary had its load.
  MaybeAction MakeRoomOnStable() const {
    const Json& live = observed_.DeploymentOf(stable_);
    const bool has_time = actions_.Elapsed() < kLongestCapacityWait;
    if (has_time || observed_.AutoscalerOf(stable_) == nullptr || DesiredPods(live) == 0) {
      if (MaybeAction action = actions_.GrowTo(stable_, FullSize())) return action;
    }
    // As many as Kubernetes keeps up in a rolling update, so that one bad pod holds nothing up.
    if (!has_time || ReadyPods(live) >= FullSize() - (FullSize() / 4)) return std::nullopt;
    return Wait("before it takes the traffic back, " +
                ReadinessOf(live, observed_.objects().PodsOf(stable_.iteration())));
  }

  // Lowering the canary's share does not wait for the canary to be healthy.
  MaybeAction LowerShare() const {
    const Split wanted = WantedSplit(desired_);
    Split kept = wanted;
    bool has_too_much = false;
    for (const Traffic& traffic : observed_.traffic()) {
      const int weight = traffic.WeightOf(canary_.iteration());
      has_too_much = has_too_much || weight > wanted.weight ||
                     (!traffic.header.empty() && traffic.header != wanted.header);
      kept.weight = std::min(kept.weight, weight);
      if (traffic.header != wanted.header) kept.header.clear();
    }
    if (!has_too_much) return std::nullopt;
    if (MaybeAction action = MakeRoomOnStable()) return action;
    return actions_.RouteAs(kept);
  }

  MaybeAction BringUpCanary() const {
    const Split wanted = WantedSplit(desired_);
    const int64_t size = CanarySize(FullSize(), wanted.weight);
    const bool has_branch = !desired_.spec.canary().branch().empty();
    if (has_branch && branch_status_.deleted) {
      return Wait("the canary's branch has been deleted; retract it", Workload::TROUBLE_REFUSED);
    }
    if (MaybeAction action = actions_.KeepService()) return action;
    // A route without a subset would reach the new pods as soon as they were ready.
    const bool can_pin = ReadyPods(observed_.DeploymentOf(stable_)) > 0;
    if (can_pin && !observed_.IsPinned()) {
      if (MaybeAction action = actions_.RouteAs({})) return action;
    }
    if (MaybeAction deploy = actions_.Deploy(canary_, size)) {
      if (MaybeAction action = can_pin ? actions_.AwaitPinnedRoutes() : std::nullopt) return action;
      if (!has_branch || branch_status_.served) return deploy;
      return Wait("waiting for every config replica to serve the branch to " + canary_.label());
    }
    if (MaybeAction action = RefuseAlteredCanary()) return action;
    if (MaybeAction action = actions_.GrowTo(canary_, size)) return action;
    if (MaybeAction action = AwaitCanary(has_branch)) return action;
    if (MaybeAction action = actions_.AddSubset(canary_)) return action;
    return actions_.RouteAs(wanted);
  }

  // Rewriting its template would restart pods that have traffic, and fight whatever has changed it.
  MaybeAction RefuseAlteredCanary() const {
    if (!status_.canary().altered()) return std::nullopt;
    return Wait(absl::StrCat("the pod template of ", desired_.CanaryName(),
                             " has been changed, so it is not the canary that was started; undo "
                             "that change, or retract it"),
                Workload::TROUBLE_REFUSED);
  }

  MaybeAction AwaitCanary(bool has_branch) const {
    if (!has_branch) return actions_.AwaitPods(canary_);
    const auto [waiting, rejecting] =
        FetchStatusOf(observed_.objects().PodsOf(canary_.iteration()), branch_status_.clients);
    // First, since it is why such a pod does not get ready.
    if (rejecting != nullptr) {
      return Wait(absl::StrCat(Quote(rejecting->id.empty() ? rejecting->ip : rejecting->id),
                               kBeforeQuotedReason, Quote(rejecting->reason, kMostRejectionBytes)),
                  Workload::TROUBLE_UNHEALTHY);
    }
    if (MaybeAction action = actions_.AwaitPods(canary_)) return action;
    if (waiting.empty()) return std::nullopt;
    return Wait(absl::StrCat("waiting for ", QuoteSome(waiting), " to fetch the branch, as label ",
                             canary_.label()));
  }

  int64_t FullSize() const { return std::max(1, status_.canary().full_size()); }

  const ObservedState& observed_;
  const DesiredState& desired_;
  const Version& stable_;
  const Version& canary_;
  const CanaryBranchStatus& branch_status_;
  const WorkloadStatus& status_;
  const SafeActions actions_;
};

}  // namespace

MaybeAction NextAction(const ObservedState& observed, const CanaryBranchStatus& branch_status,
                       WorkloadStatus& status, absl::Time now) {
  return Planner(observed, branch_status, status, now).Next();
}

int64_t CanarySize(int64_t full_size, int weight) {
  return std::max<int64_t>(1, ((full_size * weight) + 99) / 100);
}

}  // namespace serin::admin::workloads
