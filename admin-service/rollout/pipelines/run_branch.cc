#include "admin-service/rollout/pipelines/run_branch.h"

#include <algorithm>
#include <tuple>

#include "absl/container/flat_hash_set.h"

#include "admin-service/config/branches/branch_store.h"
#include "admin-service/config/branches/change_rules.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"

namespace serin::admin {
namespace {

using Terms = google::protobuf::RepeatedPtrField<std::string>;

absl::StatusOr<Namespace> IfStillHeld(absl::StatusOr<Namespace> branch, const PipelineRun& run) {
  if (branch.ok() ? branch->rollout == run.name.str() : !absl::IsNotFound(branch.status())) {
    return branch;
  }
  return Error(reasons::kNotFound, "branch ", run.target.target(), " has been deleted");
}

void AddMissingTerms(const Terms& more, Terms& terms) {
  absl::flat_hash_set<std::string> present(terms.begin(), terms.end());
  for (const std::string& term : more) {
    if (present.insert(term).second) *terms.Add() = term;
  }
}

// The percentage rule that could have picked the client. Null if that names it already, to no
// effect.
const v1::Rule* RuleToPinIn(const v1::Branch& branch, const v1::Client& client) {
  const auto rule = std::ranges::find_if(branch.rules(), [&client](const v1::Rule& one) {
    return one.percent() > 0 && (one.app().empty() || Id(one.app()) == Id(client.app()));
  });
  if (rule == branch.rules().end()) return nullptr;
  const Terms& named = client.id().empty() ? rule->ips() : rule->client_ids();
  const std::string& name = client.id().empty() ? client.ip() : client.id();
  return name.empty() || std::ranges::find(named, name) != named.end() ? nullptr : &*rule;
}

// A client that has the change counts even if it has gone, or each crash would cost another client.
const Observation* BestToJudgeBy(const v1::Branch& branch,
                                 const std::vector<Observation>& observations, absl::Time since) {
  const auto worth = [](const Observation& observation) {
    return std::tuple(observation.reports, observation.has_change || observation.should_have_change,
                      observation.client.progress() == v1::Client::PROGRESS_CURRENT,
                      !observation.client.id().empty());
  };
  const auto counts = [&](const Observation& observation) {
    const v1::Client& client = observation.client;
    if (!observation.counts) return false;
    if (observation.has_change) return ListenedAfter(observation, since);
    if (!client.watching()) return false;
    return observation.should_have_change ||
           (!client.replica_lost() && RuleToPinIn(branch, client) != nullptr);
  };
  const Observation* best = nullptr;
  for (const Observation& observation : observations) {
    if ((best == nullptr || worth(observation) > worth(*best)) && counts(observation))
      best = &observation;
  }
  return best;
}

}  // namespace

absl::StatusOr<Namespace> BranchToStartOn(Read& read, const PipelineRun& run) {
  if (!run.target.branch.empty()) return FindNamespace(read.tx(), run.target);
  return Error(reasons::kInvalidField, "this pipeline works on a branch, such as ",
               run.target.target(), "@gray");
}

v1::Rule RuleForEveryone() {
  v1::Rule rule;
  rule.set_percent(100);
  return rule;
}

absl::StatusOr<Namespace> FindRunBranch(StageContext& context) {
  return IfStillHeld(FindNamespace(context.read().tx(), context.run().target), context.run());
}

absl::StatusOr<Namespace> LockRunBranch(StageContext& context) {
  RETURN_IF_ERROR(FindRunBranch(context).status());
  return IfStillHeld(LockNamespace(context.write(), context.run().target), context.run());
}

void AddToRules(const v1::Rule& more, google::protobuf::RepeatedPtrField<v1::Rule>& rules) {
  const auto found =
      std::ranges::find(rules, Id(more.app()), [](const v1::Rule& rule) { return Id(rule.app()); });
  v1::Rule& rule = found == rules.end() ? *rules.Add() : *found;
  rule.set_app(more.app());
  rule.set_percent(std::max(rule.percent(), more.percent()));
  AddMissingTerms(more.client_ids(), *rule.mutable_client_ids());
  AddMissingTerms(more.labels(), *rule.mutable_labels());
  AddMissingTerms(more.ips(), *rule.mutable_ips());
}

absl::Status WidenRules(Write& write, const Namespace& branch, const v1::Rule& more) {
  ASSIGN_OR_RETURN(v1::Branch shown, LoadBranch(write.tx(), branch));
  AddToRules(more, *shown.mutable_rules());
  return ChangeRules(write, branch, shown.rules());
}

absl::StatusOr<Progress> TakeClientsOff(StageContext& context) {
  const absl::StatusOr<Namespace> found = FindRunBranch(context);
  if (absl::IsNotFound(found.status()) || (found.ok() && found->ended)) {
    return Progress::Done("the branch is gone");
  }
  RETURN_IF_ERROR(found.status());
  ASSIGN_OR_RETURN(const v1::Branch shown, LoadBranch(context.read().tx(), *found));
  if (shown.rules().empty()) return Progress::Done("no client is on the branch");
  ASSIGN_OR_RETURN(const Namespace branch, LockRunBranch(context));
  RETURN_IF_ERROR(ChangeRules(context.write(), branch, {}));
  return Progress::Done("took every client off the branch");
}

absl::StatusOr<std::string> PinIfNonePicked(StageContext& context, const Namespace& branch,
                                            const std::vector<Observation>& observations,
                                            absl::Time since) {
  if (branch.ended) return "";
  ASSIGN_OR_RETURN(const v1::Branch shown, LoadBranch(context.read().tx(), branch));
  const Observation* chosen = BestToJudgeBy(shown, observations, since);
  if (chosen == nullptr || chosen->has_change || chosen->should_have_change) return "";

  const v1::Client& client = chosen->client;
  v1::Rule pin;
  pin.set_app(RuleToPinIn(shown, client)->app());
  if (client.id().empty()) {
    pin.add_ips(client.ip());
  } else {
    pin.add_client_ids(client.id());
  }
  ASSIGN_OR_RETURN(const Namespace locked, LockRunBranch(context));
  RETURN_IF_ERROR(WidenRules(context.write(), locked, pin));
  const auto namesakes = std::ranges::count_if(observations, [&client](const Observation& other) {
    return other.counts && other.client.watching() &&
           (client.id().empty() ? other.client.ip() == client.ip()
                                : other.client.id() == client.id());
  });
  return absl::StrCat(
      "the percentage picks no client to judge by, so ",
      client.id().empty() ? "the one at " + client.ip() : Quote(client.id()), " is pinned",
      namesakes > 1 ? absl::StrCat(", a name that ", namesakes, " clients share") : "");
}

}  // namespace serin::admin
