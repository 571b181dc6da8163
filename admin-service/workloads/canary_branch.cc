#include "admin-service/workloads/canary_branch.h"

#include <algorithm>

#include "admin-service/config/branches/branch_store.h"
#include "admin-service/config/branches/change_rules.h"
#include "admin-service/config/branches/promote.h"
#include "admin-service/config/branches/promotion.h"
#include "admin-service/config/branches/rollout_check.h"
#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/layout_store.h"
#include "admin-service/config/drafts/rebase.h"
#include "admin-service/core/lookup.h"
#include "admin-service/fleet/session_store.h"
#include "admin-service/gates/observe_clients.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/crypto.h"
#include "common/base/error.h"

namespace serin::admin::workloads {
namespace {

constexpr size_t kLabelBytes = 6;

// Unset if the canary has no branch or that was deleted, even if another branch now has its name.
absl::StatusOr<std::optional<Namespace>> FindHeldBranch(db::Transaction& tx,
                                                        const DesiredState& desired) {
  if (desired.spec.canary().branch().empty()) return std::nullopt;
  absl::StatusOr<Namespace> branch = FindNamespace(tx, desired.spec.canary().branch());
  if (branch.ok() ? branch->workload != desired.name.str() : absl::IsNotFound(branch.status())) {
    return std::nullopt;
  }
  return branch;
}

BranchClient BranchClientIn(const Observation& observation, const DesiredState& desired) {
  const v1::Client& client = observation.client;
  const bool confirms = !observation.reports || client.state() == v1::Client::STATE_APPLIED;
  return {.id = client.id(),
          .ip = client.ip(),
          .live = !client.has_depart_time(),
          .has_release = observation.has_change && confirms,
          .rejects = observation.has_change && client.state() == v1::Client::STATE_REJECTED,
          // Another app's reason may quote values that the workload's viewers may not see.
          .reason = Id(client.app()) == desired.name.app ? client.reason() : ""};
}

// The overrides that take the promotion's keys back to what they were before it.
absl::StatusOr<Draft> InverseOf(db::Transaction& tx, const Namespace& parent, int64_t promotion,
                                bool force) {
  ASSIGN_OR_RETURN(const Content earlier, LoadRelease(tx, parent, promotion - 1));
  ASSIGN_OR_RETURN(const Content promoted, LoadRelease(tx, parent, promotion));
  ASSIGN_OR_RETURN(const Content released, LoadReleased(tx, parent));
  const Format format = parent.format();
  const Draft now = WithEntries({}, RefsTo(released));
  const Draft from = WithEntries({}, RefsTo(promoted));
  const Draft to = WithEntries({}, RefsTo(earlier));
  Rebased undone = Rebase(format, now, from, to);
  if (!undone.kept_edits.empty()) {
    if (!force) {
      return Error(reasons::kPromoteConflict, parent.name.target(), " has changed ",
                   undone.kept_edits,
                   " again since the version was ratified; force the undo to restore that too");
    }
    // From this side the earlier values win, and the later changes of other keys are carried over.
    undone = Rebase(format, to, from, now);
  }
  return OverridesBetween(format, RefsTo(released), undone.draft);
}

}  // namespace

absl::StatusOr<Warnings> AttachBranch(Write& write, const ResourceName& branch,
                                      DesiredState& desired) {
  if (branch.AppEnvironment() != desired.name.AppEnvironment()) {
    return Error(reasons::kInvalidField, "the branch must be one of ",
                 desired.name.AppEnvironment().target(), ", as the workload is");
  }
  ASSIGN_OR_RETURN(const Namespace locked, LockNamespace(write, branch));
  ASSIGN_OR_RETURN(Warnings warnings, CheckCanRollOut(write, locked));
  ASSIGN_OR_RETURN(const v1::Branch shown, LoadBranch(write.tx(), locked));
  if (!shown.rules().empty()) {
    warnings.emplace_back(
        "the branch's rules are replaced, so the clients that they picked leave it");
  }
  if (const absl::Status clean = CheckPromoteConflicts(write.tx(), locked); !clean.ok()) {
    warnings.emplace_back(clean.message());
  }

  WorkloadSpec::Canary& canary = *desired.spec.mutable_canary();
  const std::string label =
      absl::StrCat(desired.id(), "-", VersionName(canary.version().iteration()), "-",
                   crypto::RandomHex(kLabelBytes));
  canary.mutable_version()->set_label(label);
  canary.set_branch(locked.name.str());
  ASSIGN_OR_RETURN(const absl::Time now, DatabaseTime(write.tx()));
  canary.set_start_micros(absl::ToUnixMicros(now));
  google::protobuf::RepeatedPtrField<v1::Rule> rules;
  rules.Add()->add_labels(label);
  // First, since the hold is part of what the change of rules announces.
  RETURN_IF_ERROR(HoldBranch(write, locked, desired.name));
  RETURN_IF_ERROR(ChangeRules(write, locked, rules));
  return warnings;
}

absl::StatusOr<CanaryBranchStatus> LoadCanaryBranchStatus(db::Transaction& tx,
                                                          WorkloadRecord& record) {
  const DesiredState& desired = record.desired;
  ASSIGN_OR_RETURN(const std::optional<Namespace> branch, FindHeldBranch(tx, desired));
  if (!branch) return CanaryBranchStatus{.deleted = true};

  WorkloadStatus::Canary& seen = *record.status.mutable_canary();
  if (seen.revision() == 0) {
    ASSIGN_OR_RETURN(const changelog::Head head,
                     changelog::ReadHead(tx, desired.name.env, changelog::Stream::kConfig));
    seen.set_revision(head.revision);
  }
  CanaryBranchStatus branch_status;
  ASSIGN_OR_RETURN(branch_status.served,
                   AllReplicasServe(tx, record.environment_id, seen.revision()));
  ASSIGN_OR_RETURN(
      const std::vector<Observation> observations,
      ObserveClients(tx, *branch, absl::FromUnixMicros(desired.spec.canary().start_micros())));
  for (const Observation& observation : observations) {
    if (std::ranges::count(observation.client.labels(), desired.canary().label()) > 0) {
      branch_status.clients.push_back(BranchClientIn(observation, desired));
    }
  }
  return branch_status;
}

absl::Status CheckBranchCanBePromoted(db::Transaction& tx, const DesiredState& desired) {
  ASSIGN_OR_RETURN(const std::optional<Namespace> branch, FindHeldBranch(tx, desired));
  if (!branch || desired.spec.canary().force()) return absl::OkStatus();
  return CheckPromoteConflicts(tx, *branch);
}

absl::Status PromoteBranch(Write& write, const Publisher& publisher, const DesiredState& desired,
                           internal::v1::PastVersion& replaced) {
  ASSIGN_OR_RETURN(const std::optional<Namespace> held, FindHeldBranch(write.tx(), desired));
  if (!held) return absl::OkStatus();
  const WorkloadSpec::Canary& canary = desired.spec.canary();
  // An undo, as in a rollout, must not depend on a token that may have lost its rights.
  if (canary.undoes() == 0) {
    RETURN_IF_ERROR(RequirePermission(write, v1::PERMISSION_RELEASE, held->name));
  }
  ASSIGN_OR_RETURN(const Namespace branch, LockNamespace(write, held->name));
  const std::string usual_message = absl::StrCat(
      canary.undoes() == 0 ? "Ratified with " : "Brought back with ", desired.CanaryName());
  ASSIGN_OR_RETURN(
      const v1::ReleaseOutcome outcome,
      Promote(write, publisher, branch, canary.message().empty() ? usual_message : canary.message(),
              canary.force()));
  ASSIGN_OR_RETURN(const ReleaseRecord promotion,
                   FindRelease(write.tx(), branch.root(), outcome.release().number()));
  replaced.set_promotion(promotion.release.name());
  replaced.set_promotion_uid(promotion.uid);
  return EndBranchHold(write.tx(), desired.name);
}

absl::Status ClearBranch(Write& write, const DesiredState& desired) {
  ASSIGN_OR_RETURN(const std::optional<Namespace> held, FindHeldBranch(write.tx(), desired));
  if (!held) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Namespace branch, LockNamespace(write, held->name));
  if (desired.spec.canary().undoes() != 0) {
    RETURN_IF_ERROR(EndBranch(write, branch, v1::Branch::STATE_ABANDONED));
  }
  RETURN_IF_ERROR(ChangeRules(write, branch, {}));
  return EndBranchHold(write.tx(), desired.name);
}

absl::StatusOr<std::optional<ResourceName>> CreateUndoBranch(Write& write,
                                                             const Publisher& publisher,
                                                             const internal::v1::PastVersion& past,
                                                             bool force) {
  if (past.promotion().empty()) return std::nullopt;
  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(past.promotion()));
  const absl::StatusOr<Namespace> parent = LockNamespace(write, name.Namespace());
  const absl::StatusOr<ReleaseRecord> promotion =
      parent.ok() ? FindRelease(write.tx(), *parent, name.release) : parent.status();
  if (promotion.ok() ? promotion->uid != past.promotion_uid()
                     : absl::IsNotFound(promotion.status())) {
    if (force) return std::nullopt;
    return Error(reasons::kPromoteConflict, name.Namespace().target(),
                 " has been deleted since the version was ratified; force the undo to bring back "
                 "the pods alone");
  }
  RETURN_IF_ERROR(promotion.status());
  ASSIGN_OR_RETURN(Draft inverse, InverseOf(write.tx(), *parent, name.release, force));
  if (inverse.items.empty()) return std::nullopt;

  const Id id("undo-" + crypto::RandomHex(kLabelBytes));
  RETURN_IF_ERROR(InsertBranch(write, *parent, id, /*unnamed=*/false));
  ASSIGN_OR_RETURN(Namespace branch, LockNamespace(write, name.WithBranch(id)));
  RETURN_IF_ERROR(SaveDraft(write, branch, Draft(), inverse));
  RETURN_IF_ERROR(publisher
                      .Release(write, branch, Content(),
                               {.kind = v1::Release::KIND_PUBLISH,
                                .entries = inverse.entries(),
                                .message = absl::StrCat("As before release ", name.release)})
                      .status());
  RETURN_IF_ERROR(SaveLayout(write, branch, inverse));
  return branch.name;
}

}  // namespace serin::admin::workloads
