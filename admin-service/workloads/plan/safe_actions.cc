#include "admin-service/workloads/plan/safe_actions.h"

#include <utility>
#include <vector>

#include "admin-service/workloads/observe/pods.h"
#include "admin-service/workloads/spec/objects.h"
#include "common/base/quote.h"
#include "common/model/api/time.h"

namespace serin::admin::workloads {
namespace {

using kube::Kind;
using Verb = kube::ObjectWrite::Verb;

constexpr const char* kPinnedCondition = "pinned";
constexpr const char* kBegunCondition = "begun";
constexpr const char* kRoutedCondition = "routed as wanted";

std::string UnroutedCondition(const Version& version) {
  return "unrouted " + SubsetName(version.iteration());
}

// Takes `live` to `wanted`. Null stands for no object.
MaybeAction ActionToReach(Kind kind, const Json& live, const absl::StatusOr<Json>& wanted) {
  if (!wanted.ok()) {
    return Wait(std::string(wanted.status().message()), v1::Workload::TROUBLE_REFUSED);
  }
  if (*wanted == live) return std::nullopt;
  kube::ObjectWrite write{live.is_null() ? Verb::kCreate : Verb::kUpdate, kind, *wanted};
  if (wanted->is_null()) write = {Verb::kDelete, kind, live};
  return PlannedAction{.write = write, .message = write.Describe()};
}

// An entry of somebody else's that leads to the version, in words. Empty if there is none.
std::string ForeignRouteTo(const ObservedState& observed, const Version& version) {
  for (const Traffic& traffic : observed.traffic()) {
    const auto entry = traffic.other_entries.find(SubsetName(version.iteration()));
    if (entry != traffic.other_entries.end()) return entry->second;
  }
  return "";
}

}  // namespace

PlannedAction Wait(std::string message, v1::Workload::Trouble trouble) {
  return {.message = std::move(message), .trouble = trouble};
}

SafeActions::SafeActions(const ObservedState& observed, WorkloadStatus& status, absl::Time now)
    : observed_(observed),
      desired_(observed.desired()),
      objects_(observed.objects()),
      status_(status),
      now_(now) {
  std::vector<std::string> conditions{InThisChange(kBegunCondition)};
  if (observed.IsPinned()) conditions.emplace_back(kPinnedCondition);
  if (observed.HasSplit(WantedSplit(desired_)))
    conditions.push_back(InThisChange(kRoutedCondition));
  for (const Version* version : desired_.versions()) {
    if (HasSubset(objects_.destination_rule, version->iteration())) {
      conditions.push_back(SubsetName(version->iteration()));
    }
    if (!observed.IsRouted(*version) && ForeignRouteTo(observed, *version).empty()) {
      conditions.push_back(InThisChange(UnroutedCondition(*version)));
    }
  }
  google::protobuf::Map<std::string, int64_t> since;
  for (const std::string& condition : conditions) {
    since[condition] =
        status.since().contains(condition) ? status.since().at(condition) : absl::ToUnixMicros(now);
  }
  status.mutable_since()->swap(since);
}

// Ties a condition to this generation. An earlier one's may have ended and begun again unseen, if a
// crash lost the status updates in between.
std::string SafeActions::InThisChange(absl::string_view condition) const {
  return absl::StrCat(condition, " in ", desired_.spec.generation());
}

absl::Duration SafeActions::Elapsed() const {
  return now_ - absl::FromUnixMicros(status_.since().at(InThisChange(kBegunCondition)));
}

MaybeAction SafeActions::Await(const std::string& condition, const google::protobuf::Duration& time,
                               absl::string_view what) const {
  const auto since = status_.since().find(condition);
  const absl::Duration wait = rpc::FromProto(time);
  PlannedAction action = Wait(absl::StrCat("waiting ", absl::FormatDuration(wait), " for ", what));
  if (since == status_.since().end()) return action;
  action.requeue_after = absl::FromUnixMicros(since->second) + wait - now_;
  return action.requeue_after > absl::ZeroDuration() ? MaybeAction(action) : std::nullopt;
}

MaybeAction SafeActions::KeepService() const {
  return ActionToReach(Kind::kService, objects_.service, ServiceFor(desired_, objects_.service));
}

MaybeAction SafeActions::Deploy(const Version& version, int64_t replicas) const {
  const Json& live = objects_.DeploymentAt(version.iteration());
  const std::string name = Quote(desired_.DeploymentName(version.iteration()));
  if (kube::IsTerminating(live)) return Wait("waiting for the last Deployment " + name + " to go");
  if (observed_.IsNameTaken(version)) {
    return Wait(
        absl::StrCat("there is a Deployment ", name, " already, which is not this workload's",
                     version.iteration() == 0 ? "; adopt it, or choose another name" : ""),
        v1::Workload::TROUBLE_REFUSED);
  }
  if (IsWrittenFrom(live, version)) return std::nullopt;
  return ActionToReach(Kind::kDeployment, live, DeploymentFor(desired_, version, replicas, live));
}

MaybeAction SafeActions::GrowTo(const Version& version, int64_t replicas) const {
  const Json& live = observed_.DeploymentOf(version);
  if (live.is_null() || DesiredPods(live) >= replicas) return std::nullopt;
  Json grown = live;
  grown["spec"]["replicas"] = replicas;
  return ActionToReach(Kind::kDeployment, live, grown);
}

MaybeAction SafeActions::AwaitPods(const Version& version) const {
  const Json& live = observed_.DeploymentOf(version);
  if (IsRolledOut(live)) return std::nullopt;
  return Wait(ReadinessOf(live, objects_.PodsOf(version.iteration())),
              HasMissedDeadline(live) ? v1::Workload::TROUBLE_UNHEALTHY
                                      : v1::Workload::TROUBLE_UNSPECIFIED);
}

MaybeAction SafeActions::AddSubset(const Version& version) const {
  return ActionToReach(Kind::kDestinationRule, objects_.destination_rule,
                       WithSubset(desired_, version.iteration(), objects_.destination_rule));
}

MaybeAction SafeActions::PrepareForTraffic(const Version& version, bool urgent) const {
  if (ReadyPods(observed_.DeploymentOf(version)) == 0) return AwaitPods(version);
  if (MaybeAction action = AddSubset(version)) return action;
  if (urgent) return std::nullopt;
  const std::string subset = SubsetName(version.iteration());
  return Await(subset, desired_.binding.propagation(), "the proxies to learn of " + subset);
}

MaybeAction SafeActions::RouteAs(const Split& split, bool urgent) const {
  for (const Route& route : desired_.routes()) {
    MaybeAction write = ActionToReach(Kind::kVirtualService, objects_.VirtualServiceOf(route),
                                      observed_.VirtualServiceFor(route, split));
    if (!write) continue;
    if (!write->write) return write;
    if (split.weight < 100) {
      if (MaybeAction action = PrepareForTraffic(desired_.stable(), urgent)) return action;
    }
    if (split.weight > 0 || !split.header.empty()) {
      if (MaybeAction action = PrepareForTraffic(desired_.canary(), urgent)) return action;
    }
    return write;
  }
  return std::nullopt;
}

MaybeAction SafeActions::AwaitPinnedRoutes() const {
  return Await(kPinnedCondition, desired_.binding.propagation(),
               "the proxies to learn of the routes");
}

MaybeAction SafeActions::AwaitWantedRoutes() const {
  return Await(InThisChange(kRoutedCondition), desired_.binding.propagation(),
               "the proxies to learn of the routes");
}

MaybeAction SafeActions::RemoveEntry(const Route& route) const {
  const Json& live = objects_.VirtualServiceOf(route);
  return ActionToReach(Kind::kVirtualService, live, WithoutEntry(desired_, route, live));
}

MaybeAction SafeActions::PointAutoscalerAt(const Version& version) const {
  const Json* stray = observed_.StrayAutoscaler(version);
  if (stray == nullptr) return std::nullopt;
  Json pointed = *stray;
  // The items of a list come without their type.
  pointed.merge_patch(
      kube::NewObject(Kind::kAutoscaler, kube::NameOf(*stray), desired_.namespace_ref()));
  pointed["spec"]["scaleTargetRef"]["name"] = desired_.DeploymentName(version.iteration());
  return ActionToReach(Kind::kAutoscaler, *stray, pointed);
}

MaybeAction SafeActions::DeleteIfOwn(Kind kind, const Json& object) const {
  if (!IsOwn(object, desired_) || kube::IsTerminating(object)) return std::nullopt;
  return ActionToReach(kind, object, Json());
}

MaybeAction SafeActions::Retire(const Version& version) const {
  const int64_t iteration = version.iteration();
  const std::string name = desired_.DeploymentName(iteration);
  const Json& deployment = objects_.DeploymentAt(iteration);
  if (observed_.IsNameTaken(version)) {
    const bool has_run =
        &version == &desired_.stable() ? version.has_run() : status_.canary().has_been_ready();
    // If the version never ran, the objects with its names are not Serin's to touch.
    if (!has_run) return std::nullopt;
    return Wait(absl::StrCat("Deployment ", name, " must go, but has been replaced by one that is ",
                             "not this workload's; delete it, and stop whatever makes it"),
                v1::Workload::TROUBLE_REFUSED);
  }

  if (HasSubset(objects_.destination_rule, iteration)) {
    if (const std::string entry = ForeignRouteTo(observed_, version); !entry.empty()) {
      return Wait(absl::StrCat(name, " cannot go while ", entry, " leads to ",
                               SubsetName(iteration), "; change that route"),
                  v1::Workload::TROUBLE_REFUSED);
    }
    if (MaybeAction action = Await(InThisChange(UnroutedCondition(version)),
                                   desired_.binding.drain(), name + " to drain")) {
      return action;
    }
    return ActionToReach(Kind::kDestinationRule, objects_.destination_rule,
                         WithoutSubset(iteration, objects_.destination_rule));
  }
  if (MaybeAction action = DeleteIfOwn(Kind::kDeployment, deployment)) return action;
  if (deployment.is_null() && objects_.PodsOf(iteration).empty()) return std::nullopt;
  return Wait(absl::StrCat("waiting for the pods of ", name, " to go"));
}

}  // namespace serin::admin::workloads
