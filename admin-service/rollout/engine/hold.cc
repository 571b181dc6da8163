#include "admin-service/rollout/engine/hold.h"

#include <utility>

#include "absl/strings/str_cat.h"

#include "admin-service/config/branches/branch_store.h"
#include "admin-service/config/releases/announce.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

// If not, the hold affects no client, and the next change of rules announces it.
absl::StatusOr<bool> HoldNarrowsRules(db::Transaction& tx, const PipelineRun& run) {
  if (run.target.branch.empty()) return false;
  const absl::StatusOr<Namespace> branch = FindNamespace(tx, run.target);
  if (absl::IsNotFound(branch.status())) return false;
  RETURN_IF_ERROR(branch.status());
  if (branch->rollout != run.name.str() || branch->ended || !branch->workload.empty()) return false;
  ASSIGN_OR_RETURN(const v1::Branch shown, LoadBranch(tx, *branch));
  return !shown.rules().empty();
}

}  // namespace

absl::Status BeginHold(Write& write, const Namespace& branch, const PipelineRun& run) {
  RETURN_IF_ERROR(HoldBranch(write, branch, run.name));
  ASSIGN_OR_RETURN(const bool narrows, HoldNarrowsRules(write.tx(), run));
  return narrows ? Announce(write, branch).status() : absl::OkStatus();
}

absl::Status EndHold(db::Transaction& tx, const PipelineRun& run, Actor starter) {
  ASSIGN_OR_RETURN(const bool narrows, HoldNarrowsRules(tx, run));
  if (!narrows) return EndBranchHold(tx, run.name);

  starter.rollout = run.name.str();
  Write write(tx, std::move(starter), "rollout.ended", run.target.str());
  write.set_clearance({Clearance::Kind::kUnderWay});
  ASSIGN_OR_RETURN(const Namespace branch, LockNamespace(write, run.target));
  RETURN_IF_ERROR(EndBranchHold(tx, run.name));
  write.Affects({Effect::Kind::kWidening, branch.name, "apply its rules to every client"});
  RETURN_IF_ERROR(Announce(write, branch).status());
  return write.Finish(absl::StrCat(R"({"rollout":")", run.name.str(), R"("})")).status();
}

}  // namespace serin::admin
