#include "admin-service/rollout/stages/client_watch.h"

#include <algorithm>
#include <set>

#include "absl/time/clock.h"
#include "google/protobuf/util/message_differencer.h"

#include "admin-service/config/branches/branch_store.h"
#include "admin-service/config/branches/change_rules.h"
#include "admin-service/fleet/session_store.h"
#include "admin-service/gates/share_rules.h"
#include "admin-service/gates/traffic_feed.h"
#include "admin-service/rollout/pipelines/run_branch.h"
#include "admin-service/verdict/share.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

using internal::v1::WatchMemory;
using RuleList = google::protobuf::RepeatedPtrField<v1::Rule>;

absl::Time FirstLookOf(const WatchMemory& watch, absl::Time now) {
  const int64_t ms = watch.fleet().first_look_ms();
  return ms == 0 ? now : absl::FromUnixMillis(ms);
}

absl::StatusOr<std::vector<verdict::Member>> PlacedMembers(
    StageContext& context, const Namespace& branch, const std::vector<Observation>& observations,
    absl::Time since, const WatchMemory& watch) {
  std::vector<verdict::Member> members =
      MembersOf(observations, FirstLookOf(watch, context.now()), since);
  if (watch.shares().empty() || branch.ended) return members;
  ASSIGN_OR_RETURN(const std::string salt, SaltOf(context.read().tx(), branch));
  RETURN_IF_ERROR(PlaceInShares(watch, salt, members));
  return members;
}

absl::Status SetRules(StageContext& context, const RuleList& rules, WatchMemory& watch) {
  ASSIGN_OR_RETURN(const Namespace locked, LockRunBranch(context));
  watch.set_rules_ms(absl::ToUnixMillis(context.now()));
  return ChangeRules(context.write(), locked, rules);
}

// Each change of rules wakes every client that polls, so a mere count waits a little.
absl::Status KeepShares(StageContext& context, const Namespace& branch, const verdict::Fleet& fleet,
                        const verdict::Finding& found, WatchMemory& watch) {
  constexpr double kClientsPerSecond = 200;
  const absl::Duration gap = absl::Seconds(
      std::clamp(static_cast<double>(fleet.members.size()) / kClientsPerSecond, 0.5, 10.0));
  const bool is_urgent = !found.suspicion.empty() || found.served == 0;
  if (!is_urgent && context.now() - absl::FromUnixMillis(watch.rules_ms()) < gap)
    return absl::OkStatus();
  const RuleList rules = RulesFor(watch, fleet.members, found.picked);
  ASSIGN_OR_RETURN(const v1::Branch shown, LoadBranch(context.read().tx(), branch));
  const auto is_same = [](const v1::Rule& one, const v1::Rule& other) {
    return google::protobuf::util::MessageDifferencer::Equals(one, other);
  };
  return std::ranges::equal(rules, shown.rules(), is_same) ? absl::OkStatus()
                                                           : SetRules(context, rules, watch);
}

// One look, in the order of its steps.
class Looker {
 public:
  Looker(StageContext& context, const Namespace& parent, WatchMemory& watch)
      : context_(context), parent_(parent), watch_(watch) {}

  // Before the clients are observed, so that they are at least as fresh as this says.
  absl::Status HearReplicas() {
    ASSIGN_OR_RETURN(const std::optional<absl::Time> heard,
                     OldestReplicaReport(context_.read().tx(), parent_.environment_id));
    if (heard) look_.situation.replica_report_age = context_.now() - *heard;
    return absl::OkStatus();
  }

  absl::StatusOr<verdict::Finding> Judge(const std::vector<Observation>& observations,
                                         const verdict::Criteria& criteria, verdict::Fleet& fleet) {
    TrafficFeed feed(context_.read().tx(), parent_, observations, fleet.members, fleet.now, watch_);
    ASSIGN_OR_RETURN(fleet.rounds, feed.Read(std::bind_front(&StageContext::Ask, &context_)));
    fleet.sample_interval = look_.situation.sample_interval = feed.interval();
    verdict::Finding found =
        verdict::Look(fleet, criteria.tolerance, criteria.bake, *watch_.mutable_fleet());
    found.verdict.set_uncounted(CountUncounted(observations));
    found.verdict.set_traffic_source(feed.source());
    look_.situation.traffic_trouble = feed.trouble();
    look_.awaits_past = feed.is_starting();
    look_.addresses = AddressesOf(observations, fleet.since);
    return found;
  }

  ClientLook Finish(verdict::Finding found, absl::Duration interval) && {
    found.picked.clear();
    look_.situation.clients = std::move(found);
    // Observing a very large fleet must leave the database time for other work.
    const absl::Duration cost = absl::Now() - began_;
    look_.poll_after = std::max(interval, 2 * cost);
    look_.situation.period = cost + look_.poll_after;
    return std::move(look_);
  }

 private:
  StageContext& context_;
  const Namespace& parent_;
  WatchMemory& watch_;
  const absl::Time began_ = absl::Now();
  ClientLook look_;
};

}  // namespace

absl::StatusOr<ClientLook> LookAtBranch(StageContext& context, const Namespace& branch,
                                        const verdict::Criteria& criteria, absl::Time since,
                                        absl::Duration interval) {
  ASSIGN_OR_RETURN(WatchMemory * watch, context.LoadWatch());
  Looker looker(context, branch.root(), *watch);
  RETURN_IF_ERROR(looker.HearReplicas());
  ASSIGN_OR_RETURN(const std::vector<Observation> observations,
                   ObserveClients(context.read().tx(), branch, context.now() - verdict::kPast));
  verdict::Fleet fleet{.now = context.now(), .since = since};
  ASSIGN_OR_RETURN(fleet.members, PlacedMembers(context, branch, observations, since, *watch));
  if (!branch.ended) fleet.percents = PercentsOf(*watch);
  ASSIGN_OR_RETURN(verdict::Finding found, looker.Judge(observations, criteria, fleet));
  if (!fleet.percents.empty() && found.breach.empty()) {
    RETURN_IF_ERROR(KeepShares(context, branch, fleet, found, *watch));
  }
  return std::move(looker).Finish(std::move(found), interval);
}

absl::StatusOr<ClientLook> LookAfterPromotion(StageContext& context, const Namespace& parent,
                                              const verdict::Criteria& criteria,
                                              absl::Duration interval) {
  ASSIGN_OR_RETURN(WatchMemory * watch, context.LoadWatch());
  const WatchMemory::Promotion& promotion = watch->promotion();
  Looker looker(context, parent, *watch);
  RETURN_IF_ERROR(looker.HearReplicas());
  ASSIGN_OR_RETURN(const std::vector<Observation> observations,
                   ObservePromoted(context.read().tx(), parent, promotion.release(),
                                   context.run().target.branch, context.now() - verdict::kPast));
  verdict::Fleet fleet{.now = context.now(),
                       .since = absl::FromUnixMillis(promotion.time_ms()),
                       .needs_controls = true};
  fleet.members = MembersOf(observations, FirstLookOf(*watch, fleet.now), fleet.since);
  for (verdict::Member& member : fleet.members) {
    // Then it is a later release that is refused.
    if (member.shown->release() > promotion.release()) member.rejected = false;
  }
  ASSIGN_OR_RETURN(verdict::Finding found, looker.Judge(observations, criteria, fleet));
  return std::move(looker).Finish(std::move(found), interval);
}

absl::StatusOr<Reach> Widen(StageContext& context, const v1::Rule& more) {
  ASSIGN_OR_RETURN(WatchMemory * watch, context.LoadWatch());
  ASSIGN_OR_RETURN(const Namespace branch, LockRunBranch(context));
  if (watch->shares().empty()) {
    ASSIGN_OR_RETURN(const v1::Branch shown, LoadBranch(context.read().tx(), branch));
    *watch->mutable_named_rules() = shown.rules();
  }
  v1::Rule names = more;
  names.clear_percent();
  if (names.client_ids_size() + names.labels_size() + names.ips_size() > 0) {
    AddToRules(names, *watch->mutable_named_rules());
  }
  if (more.percent() > 0) {
    auto& shares = *watch->mutable_shares();
    const auto found = std::ranges::find(shares, Id(more.app()),
                                         [](const auto& share) { return Id(share.app()); });
    WatchMemory::Share& share = found == shares.end() ? *shares.Add() : *found;
    share.set_app(more.app());
    share.set_percent(std::max(share.percent(), more.percent()));
  }

  const absl::Time now = context.now();
  ASSIGN_OR_RETURN(const std::vector<Observation> observations,
                   ObserveClients(context.read().tx(), branch, now - verdict::kPast));
  ASSIGN_OR_RETURN(const std::vector<verdict::Member> members,
                   PlacedMembers(context, branch, observations, now, *watch));
  const verdict::Roster roster(members, now, /*may_lack_controls=*/true, *watch->mutable_fleet());
  const auto picked = verdict::PickShares(roster, PercentsOf(*watch), /*may_move=*/true);
  RETURN_IF_ERROR(SetRules(context, RulesFor(*watch, members, picked), *watch));
  std::set<absl::string_view> names_picked;
  for (const verdict::Member* member : picked) {
    if (member->alive) names_picked.insert(member->name);
  }
  Reach reach;
  for (const verdict::Member& member : members) {
    if (member.alive) ++reach.live;
    if (member.alive && member.named) names_picked.insert(member.name);
  }
  reach.picked = static_cast<int>(names_picked.size());
  for (const Observation& session : observations) {
    if (session.counts && session.client.watching() &&
        names_picked.contains(NameOf(session.client)))
      ++reach.processes;
  }
  return reach;
}

}  // namespace serin::admin
