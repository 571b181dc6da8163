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
using Verb = kube::Mutation::Verb;

constexpr const char* kPinnedFact = "pinned";
constexpr const char* kBegunFact = "begun";
constexpr const char* kRoutedFact = "routed as wanted";

std::string UnroutedFact(const Version& version) {
  return "unrouted " + SubsetName(version.iteration());
}

// Takes `live` to `wanted`. Null stands for no object.
Needed Bring(Kind kind, const Json& live, const absl::StatusOr<Json>& wanted) {
  if (!wanted.ok()) {
    return Wait(std::string(wanted.status().message()), v1::Workload::TROUBLE_REFUSED);
  }
  if (*wanted == live) return std::nullopt;
  kube::Mutation mutation{live.is_null() ? Verb::kCreate : Verb::kUpdate, kind, *wanted};
  if (wanted->is_null()) mutation = {Verb::kDelete, kind, live};
  return Step{.write = mutation, .message = mutation.Describe()};
}

// An entry of somebody else's that leads to the version, in words. Empty if there is none.
std::string ForeignRouteTo(const Situation& situation, const Version& version) {
  for (const Traffic& traffic : situation.traffic()) {
    const auto entry = traffic.other_entries.find(SubsetName(version.iteration()));
    if (entry != traffic.other_entries.end()) return entry->second;
  }
  return "";
}

}  // namespace

Step Wait(std::string message, v1::Workload::Trouble trouble) {
  return {.message = std::move(message), .trouble = trouble};
}

Moves::Moves(const Situation& situation, Sight& sight, absl::Time now)
    : situation_(situation),
      blueprint_(situation.blueprint()),
      scene_(situation.scene()),
      sight_(sight),
      now_(now) {
  std::vector<std::string> facts{InThisChange(kBegunFact)};
  if (situation.IsPinned()) facts.emplace_back(kPinnedFact);
  if (situation.HasSplit(WantedSplit(blueprint_))) facts.push_back(InThisChange(kRoutedFact));
  for (const Version* version : blueprint_.versions()) {
    if (HasSubset(scene_.destination_rule, version->iteration())) {
      facts.push_back(SubsetName(version->iteration()));
    }
    if (!situation.IsRouted(*version) && ForeignRouteTo(situation, *version).empty()) {
      facts.push_back(InThisChange(UnroutedFact(*version)));
    }
  }
  google::protobuf::Map<std::string, int64_t> since;
  for (const std::string& fact : facts) {
    since[fact] = sight.since().contains(fact) ? sight.since().at(fact) : absl::ToUnixMicros(now);
  }
  sight.mutable_since()->swap(since);
}

// Such a fact may have ended and begun again unseen, if a crash lost the looks in between.
std::string Moves::InThisChange(absl::string_view fact) const {
  return absl::StrCat(fact, " in ", blueprint_.intent.generation());
}

absl::Duration Moves::Elapsed() const {
  return now_ - absl::FromUnixMicros(sight_.since().at(InThisChange(kBegunFact)));
}

Needed Moves::Await(const std::string& fact, const google::protobuf::Duration& time,
                    absl::string_view what) const {
  const auto since = sight_.since().find(fact);
  const absl::Duration wait = rpc::FromProto(time);
  Step step = Wait(absl::StrCat("waiting ", absl::FormatDuration(wait), " for ", what));
  if (since == sight_.since().end()) return step;
  step.rest = absl::FromUnixMicros(since->second) + wait - now_;
  return step.rest > absl::ZeroDuration() ? Needed(step) : std::nullopt;
}

Needed Moves::KeepService() const {
  return Bring(Kind::kService, scene_.service, ServiceFor(blueprint_, scene_.service));
}

Needed Moves::Deploy(const Version& version, int64_t replicas) const {
  const Json& live = scene_.DeploymentAt(version.iteration());
  const std::string name = Quote(blueprint_.DeploymentName(version.iteration()));
  if (kube::IsTerminating(live)) return Wait("waiting for the last Deployment " + name + " to go");
  if (!live.is_null() && !IsOwn(live, blueprint_)) {
    return Wait(
        absl::StrCat("there is a Deployment ", name, " already, which is not this workload's",
                     version.iteration() == 0 ? "; adopt it, or choose another name" : ""),
        v1::Workload::TROUBLE_REFUSED);
  }
  if (IsWrittenFrom(live, version)) return std::nullopt;
  return Bring(Kind::kDeployment, live, DeploymentFor(blueprint_, version, replicas, live));
}

Needed Moves::GrowTo(const Version& version, int64_t replicas) const {
  const Json& live = situation_.DeploymentOf(version);
  if (live.is_null() || DesiredPods(live) >= replicas) return std::nullopt;
  Json grown = live;
  grown["spec"]["replicas"] = replicas;
  return Bring(Kind::kDeployment, live, grown);
}

Needed Moves::AwaitPods(const Version& version) const {
  const Json& live = situation_.DeploymentOf(version);
  if (IsRolledOut(live)) return std::nullopt;
  return Wait(ReadinessOf(live, scene_.PodsOf(version.iteration())),
              HasMissedDeadline(live) ? v1::Workload::TROUBLE_UNHEALTHY
                                      : v1::Workload::TROUBLE_UNSPECIFIED);
}

Needed Moves::AddSubset(const Version& version) const {
  return Bring(Kind::kDestinationRule, scene_.destination_rule,
               WithSubset(blueprint_, version.iteration(), scene_.destination_rule));
}

Needed Moves::Offer(const Version& version, bool urgent) const {
  if (ReadyPods(situation_.DeploymentOf(version)) == 0) return AwaitPods(version);
  if (Needed step = AddSubset(version)) return step;
  if (urgent) return std::nullopt;
  const std::string subset = SubsetName(version.iteration());
  return Await(subset, blueprint_.binding.propagation(), "the proxies to learn of " + subset);
}

Needed Moves::RouteAs(const Split& split, bool urgent) const {
  for (const Route& route : blueprint_.routes()) {
    Needed write = Bring(Kind::kVirtualService, scene_.VirtualServiceOf(route),
                         situation_.VirtualServiceFor(route, split));
    if (!write) continue;
    if (!write->write) return write;
    if (split.weight < 100) {
      if (Needed step = Offer(blueprint_.stable(), urgent)) return step;
    }
    if (split.weight > 0 || !split.header.empty()) {
      if (Needed step = Offer(blueprint_.canary(), urgent)) return step;
    }
    return write;
  }
  return std::nullopt;
}

Needed Moves::AwaitPinnedRoutes() const {
  return Await(kPinnedFact, blueprint_.binding.propagation(), "the proxies to learn of the routes");
}

Needed Moves::AwaitWantedRoutes() const {
  return Await(InThisChange(kRoutedFact), blueprint_.binding.propagation(),
               "the proxies to learn of the routes");
}

Needed Moves::RemoveEntry(const Route& route) const {
  const Json& live = scene_.VirtualServiceOf(route);
  return Bring(Kind::kVirtualService, live, WithoutEntry(blueprint_, route, live));
}

Needed Moves::PointAutoscalerAt(const Version& version) const {
  const Json* stray = situation_.StrayAutoscaler(version);
  if (stray == nullptr) return std::nullopt;
  Json pointed = *stray;
  // The items of a list come without their type.
  pointed.merge_patch(kube::NewObject(Kind::kAutoscaler, kube::NameOf(*stray), blueprint_.place()));
  pointed["spec"]["scaleTargetRef"]["name"] = blueprint_.DeploymentName(version.iteration());
  return Bring(Kind::kAutoscaler, *stray, pointed);
}

Needed Moves::DeleteIfOwn(Kind kind, const Json& object) const {
  if (!IsOwn(object, blueprint_) || kube::IsTerminating(object)) return std::nullopt;
  return Bring(kind, object, Json());
}

Needed Moves::Retire(const Version& version) const {
  const int64_t iteration = version.iteration();
  const std::string name = blueprint_.DeploymentName(iteration);
  const Json& deployment = scene_.DeploymentAt(iteration);
  if (situation_.IsDisplaced(version)) {
    const bool has_run =
        &version == &blueprint_.stable() ? version.has_run() : sight_.canary().has_been_ready();
    // Whatever is under the names of one that never ran is not Serin's to touch.
    if (!has_run) return std::nullopt;
    return Wait(absl::StrCat("Deployment ", name, " must go, but has been replaced by one that is ",
                             "not this workload's; delete it, and stop whatever makes it"),
                v1::Workload::TROUBLE_REFUSED);
  }

  if (HasSubset(scene_.destination_rule, iteration)) {
    if (const std::string entry = ForeignRouteTo(situation_, version); !entry.empty()) {
      return Wait(absl::StrCat(name, " cannot go while ", entry, " leads to ",
                               SubsetName(iteration), "; change that route"),
                  v1::Workload::TROUBLE_REFUSED);
    }
    if (Needed step = Await(InThisChange(UnroutedFact(version)), blueprint_.binding.drain(),
                            name + " to drain")) {
      return step;
    }
    return Bring(Kind::kDestinationRule, scene_.destination_rule,
                 WithoutSubset(iteration, scene_.destination_rule));
  }
  if (Needed step = DeleteIfOwn(Kind::kDeployment, deployment)) return step;
  if (deployment.is_null() && scene_.PodsOf(iteration).empty()) return std::nullopt;
  return Wait(absl::StrCat("waiting for the pods of ", name, " to go"));
}

}  // namespace serin::admin::workloads
