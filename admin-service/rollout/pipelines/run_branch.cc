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

}  // namespace serin::admin
