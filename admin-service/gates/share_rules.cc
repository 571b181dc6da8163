#include "admin-service/gates/share_rules.h"

#include <algorithm>
#include <cmath>

#include "absl/container/flat_hash_set.h"

#include "admin-service/fleet/client_visitor.h"
#include "admin-service/verdict/share.h"
#include "common/base/macros.h"
#include "common/base/to_vector.h"
#include "common/model/limits.h"
#include "common/model/resolution/rules.h"

namespace serin::admin {
namespace {

bool AppliesTo(const std::string& app, const verdict::Member& member) {
  return app.empty() || Id(app) == Id(member.shown->app());
}

bool PicksByHash(const v1::Rule& rule, const verdict::Member& member) {
  return AppliesTo(rule.app(), member) && member.hash < std::lround(rule.percent() * 100);
}

// Returns how many exceptions that took, which is at most `room`.
size_t LeaveOut(const verdict::Member& member, size_t room, std::vector<v1::Rule>& rules) {
  size_t added = 0;
  for (v1::Rule& rule : rules) {
    if (added == room || !PicksByHash(rule, member)) continue;
    rule.add_except(member.name);
    ++added;
  }
  return added;
}

}  // namespace

std::vector<double> PercentsOf(const internal::v1::WatchMemory& watch) {
  return ToVector(watch.shares(), &internal::v1::WatchMemory::Share::percent);
}

absl::Status PlaceInShares(const internal::v1::WatchMemory& watch, const std::string& salt,
                           std::vector<verdict::Member>& members) {
  ASSIGN_OR_RETURN(const Rules named, Rules::Compile(watch.named_rules(), salt));
  for (verdict::Member& member : members) {
    if (member.name.empty()) continue;
    for (int i = 0; i < watch.shares_size(); ++i) {
      const bool is_larger =
          !member.share || watch.shares(i).percent() > watch.shares(*member.share).percent();
      if (is_larger && AppliesTo(watch.shares(i).app(), member)) member.share = i;
    }
    member.hash = Rules::PlaceOf(salt, member.name);
    if (watch.named_rules().empty()) continue;
    ASSIGN_OR_RETURN(const Client client, ClientIn(*member.shown));
    member.named = named.Pick(client).rank() > 0;
  }
  return absl::OkStatus();
}

google::protobuf::RepeatedPtrField<v1::Rule> RulesFor(
    const internal::v1::WatchMemory& watch, const std::vector<verdict::Member>& members,
    const std::vector<const verdict::Member*>& picked) {
  std::vector<v1::Rule> rules(watch.shares_size());
  for (int i = 0; i < watch.shares_size(); ++i) {
    const auto count = std::ranges::count_if(
        picked, [i](const verdict::Member* member) { return member->share == i && member->alive; });
    rules[i].set_app(watch.shares(i).app());
    rules[i].set_percent(
        verdict::PercentOfArrivals(watch.shares(i).percent(), static_cast<int>(count)));
  }
  // The rest of the limit is for the rules that others have set.
  size_t room = limits::kRuleTermsPerBranch / 2;
  const absl::flat_hash_set<const verdict::Member*> is_picked(picked.begin(), picked.end());
  // Those that have gone get only the room that is left.
  auto in_order = ToVector(members, [](const verdict::Member& member) { return &member; });
  std::ranges::stable_partition(in_order, &verdict::Member::alive);
  for (const verdict::Member* next : in_order) {
    const verdict::Member& member = *next;
    if (!member.share || member.named || room == 0) continue;
    v1::Rule& own = rules.at(*member.share);
    if (is_picked.contains(&member)) {
      if (PicksByHash(own, member)) continue;
      (member.shown->id().empty() ? own.mutable_ips() : own.mutable_client_ids())
          ->Add(std::string(member.name));
      --room;
    } else if (own.percent() < 100 && (member.alive || !member.said_goodbye ||
                                       watch.fleet().clients().at(member.name).benched())) {
      // One that has only lost its stream would come back to the change.
      room -= LeaveOut(member, room, rules);
    }
  }
  google::protobuf::RepeatedPtrField<v1::Rule> all = watch.named_rules();
  for (v1::Rule& rule : rules) {
    // A name wins over an exception, so names can share a rule with them. Another percentage
    // cannot.
    const auto names = std::ranges::find_if(all, [&rule](const v1::Rule& other) {
      return Id(other.app()) == Id(rule.app()) && other.percent() == 0;
    });
    (names == all.end() ? *all.Add() : *names).MergeFrom(rule);
  }
  return all;
}

}  // namespace serin::admin
