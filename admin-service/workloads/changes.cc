#include "admin-service/workloads/changes.h"

#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_join.h"

#include "admin-service/config/branches/branch_store.h"
#include "admin-service/config/schemas/conformance.h"
#include "admin-service/core/conventions.h"
#include "admin-service/workloads/canary_branch.h"
#include "admin-service/workloads/kubernetes/yaml.h"
#include "admin-service/workloads/observe/status.h"
#include "admin-service/workloads/plan/preview.h"
#include "common/base/error.h"
#include "common/base/macros.h"

namespace serin::admin::workloads {
namespace {

using internal::v1::PastVersion;
using v1::Workload;

// Makes the writer's rollout the one that steers the workload, or none if the writer is no rollout.
absl::Status TakeControl(const Write& write, DesiredState& desired) {
  RETURN_IF_ERROR(CheckNotSteered(write, desired));
  if (desired.spec.rollout() != write.actor().rollout) desired.spec.clear_interrupted();
  desired.spec.set_rollout(write.actor().rollout);
  return absl::OkStatus();
}

// Declares the effect of the change just made to `desired`, for approvals and freezes.
absl::Status NoteEffect(Write& write, const DesiredState& desired, std::string summary) {
  Effect effect{Effect::Kind::kDeployment, desired.name, std::move(summary)};
  effect.branch = ResourceName::Parse(desired.spec.canary().branch()).value_or(ResourceName());
  // These are new at each try, and tell a reviewer nothing.
  DesiredState shown = desired;
  shown.spec.mutable_stable()->clear_uid();
  if (shown.spec.has_canary()) {
    shown.spec.mutable_canary()->mutable_version()->clear_uid();
    shown.spec.mutable_canary()->mutable_version()->clear_label();
  }
  ASSIGN_OR_RETURN(effect.detail, Preview(std::move(shown)));
  write.Affects(std::move(effect));
  return absl::OkStatus();
}

std::string ImagesOf(const Version& version) {
  return absl::StrJoin(ImagesIn(ManifestOf(version)), ", ");
}

std::string ShareOf(const DesiredState& desired) {
  const WorkloadSpec::Canary& canary = desired.spec.canary();
  return absl::StrCat("give ", ImagesOf(canary.version()), " ", canary.weight(), "% of the traffic",
                      canary.header().empty() ? "" : ", and requests with " + canary.header());
}

PastVersion AsPast(const DesiredState& desired) {
  PastVersion past;
  *past.mutable_version() = desired.stable();
  past.set_port(desired.spec.port());
  return past;
}

// Old code must not meet the new configuration either, so it comes back as a canary that is
// ratified at once. The version that it replaces need not be running.
absl::StatusOr<Warnings> UndoAsCanary(Write& write, const PastRecord& latest,
                                      const ResourceName& branch, DesiredState& desired) {
  RETURN_IF_ERROR(Prefixed("bringing the configuration back with the pods takes a canary",
                           CheckHasRoute(desired)));
  if (!desired.spec.former_routes().empty()) {
    return Error(reasons::kNoStableVersion, "the routes of ", Describe(desired.name),
                 " are still being changed; let that release finish first");
  }
  AddCanaryVersion(latest.past.version().manifest(), desired);
  desired.spec.set_state(Workload::STATE_RATIFYING);
  desired.spec.mutable_canary()->mutable_version()->set_restored(true);
  desired.spec.mutable_canary()->set_undoes(latest.id);
  desired.spec.mutable_canary()->set_force(true);
  return AttachBranch(write, branch, desired);
}

absl::Status FinishRatification(Write& write, const Publisher& publisher, WorkloadRecord& record) {
  WorkloadSpec& spec = record.desired.spec;
  PastVersion replaced = AsPast(record.desired);
  RETURN_IF_ERROR(Prefixed("the old pods have gone, but the branch cannot be promoted",
                           PromoteBranch(write, publisher, record.desired, replaced)));
  const int64_t undone = spec.canary().undoes();
  RETURN_IF_ERROR(undone == 0 ? AddPast(write.tx(), record.id, replaced)
                              : RemovePast(write.tx(), undone));
  *spec.mutable_stable() = spec.canary().version();
  spec.mutable_stable()->set_has_run(true);
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<ResourceName> NameFor(db::Transaction& tx, ResourceName name,
                                     const std::optional<ManifestFile>& file) {
  if (!name.workload.empty() || !file || file->name.empty()) return name;
  ASSIGN_OR_RETURN(const std::vector<std::string> ids, ListWorkloadIds(tx, name));
  name.workload = Id(file->name);
  for (const std::string& id : ids) {
    if (IsDeploymentNameOf(id, file->name)) name.workload = Id(id);
  }
  return name;
}

absl::Status AsRefusalOfCanary(const absl::Status& failure) {
  if (!absl::IsNotFound(failure) || !absl::StrContains(failure.message(), "workload"))
    return failure;
  return Error(reasons::kNoStableVersion, "a canary needs a stable version running, but ",
               failure.message(), "; make a normal release first");
}

absl::Status CheckNotSteered(const Read& read, const DesiredState& desired) {
  if (desired.spec.rollout() == read.actor().rollout) return absl::OkStatus();
  return CheckRolloutHasEnded(read.tx(), Describe(desired.name), desired.spec.rollout());
}

absl::StatusOr<Warnings> Release(Write& write, const v1::DeployWorkloadRequest& request,
                                 const std::optional<ManifestFile>& file, WorkloadRecord& record) {
  DesiredState& desired = record.desired;
  RETURN_IF_ERROR(TakeControl(write, desired));
  const PastVersion before = AsPast(desired);
  ASSIGN_OR_RETURN(Warnings warnings, ApplyReleaseRequest(request, file, desired));
  RETURN_IF_ERROR(SubmitChange(write, record));
  RETURN_IF_ERROR(NoteEffect(
      write, desired,
      absl::StrCat("run ", desired.spec.replicas(), " of ", ImagesOf(desired.stable()))));
  // What never ran is nothing to go back to.
  if (before.version().has_run() && before.version().manifest() != desired.stable().manifest()) {
    RETURN_IF_ERROR(AddPast(write.tx(), record.id, before));
  }
  return warnings;
}

absl::StatusOr<Warnings> BeginCanary(Write& write, const v1::StartCanaryRequest& request,
                                     const std::optional<ManifestFile>& file,
                                     WorkloadRecord& record) {
  DesiredState& desired = record.desired;
  ASSIGN_OR_RETURN(Warnings warnings, ApplyCanaryRequest(request, file, record.status, desired));
  RETURN_IF_ERROR(TakeControl(write, desired));
  desired.spec.mutable_canary()->set_rollout(write.actor().rollout);
  if (!request.branch().empty()) {
    ASSIGN_OR_RETURN(const auto branch, ResourceName::Parse(request.branch(), {NameKind::kBranch}));
    ASSIGN_OR_RETURN(const Warnings more, AttachBranch(write, branch, desired));
    warnings.insert(warnings.end(), more.begin(), more.end());
  }
  RETURN_IF_ERROR(NoteEffect(write, desired, ShareOf(desired)));
  RETURN_IF_ERROR(SubmitChange(write, record));
  return warnings;
}

absl::Status SetWeight(Write& write, const v1::SetCanaryWeightRequest& request,
                       WorkloadRecord& record) {
  RETURN_IF_ERROR(CheckCanaryIs(record.desired, {Workload::STATE_CANARY}));
  RETURN_IF_ERROR(TakeControl(write, record.desired));
  WorkloadSpec::Canary& canary = *record.desired.spec.mutable_canary();
  const Split before = WantedSplit(record.desired);
  if (request.has_weight()) {
    RETURN_IF_ERROR(CheckWeight(request.weight()));
    canary.set_weight(request.weight());
  }
  if (request.has_header()) {
    ASSIGN_OR_RETURN(*canary.mutable_header(), ParseHeaderMatch(request.header()));
  }
  if (canary.weight() > before.weight ||
      (!canary.header().empty() && canary.header() != before.header)) {
    RETURN_IF_ERROR(NoteEffect(write, record.desired, ShareOf(record.desired)));
  }
  return SubmitChange(write, record);
}

absl::Status Ratify(Write& write, const v1::RatifyCanaryRequest& request, WorkloadRecord& record) {
  DesiredState& desired = record.desired;
  RETURN_IF_ERROR(CheckTextFields(request));
  RETURN_IF_ERROR(CheckCanaryIs(desired, {Workload::STATE_CANARY, Workload::STATE_RATIFYING}));
  RETURN_IF_ERROR(TakeControl(write, desired));
  WorkloadSpec::Canary& canary = *desired.spec.mutable_canary();
  if (!request.message().empty()) canary.set_message(request.message());
  if (request.force()) canary.set_force(true);
  RETURN_IF_ERROR(CheckBranchCanBePromoted(write.tx(), desired));
  desired.spec.set_state(Workload::STATE_RATIFYING);
  RETURN_IF_ERROR(NoteEffect(write, desired, "ratify " + ImagesOf(desired.canary())));
  return SubmitChange(write, record);
}

absl::Status Retract(Write& write, WorkloadRecord& record) {
  DesiredState& desired = record.desired;
  // A second responder must not start the drain again.
  if (desired.state() == Workload::STATE_RETRACTING) return absl::OkStatus();
  RETURN_IF_ERROR(CheckCanaryIs(desired, {Workload::STATE_CANARY, Workload::STATE_RATIFYING}));
  const absl::Status control = TakeControl(write, desired);
  if (!HasReason(control, reasons::kRolloutInProgress)) RETURN_IF_ERROR(control);
  if (!control.ok()) desired.spec.set_interrupted(true);
  desired.spec.set_state(Workload::STATE_RETRACTING);
  return SubmitChange(write, record);
}

absl::StatusOr<Warnings> Undo(Write& write, const Publisher& publisher, bool force,
                              WorkloadRecord& record) {
  DesiredState& desired = record.desired;
  RETURN_IF_ERROR(CheckNoCanaryOrDeletion(desired, "an undo"));
  RETURN_IF_ERROR(TakeControl(write, desired));
  ASSIGN_OR_RETURN(const std::optional<PastRecord> latest, FindLatestPast(write.tx(), record.id));
  if (!latest) {
    return Error(reasons::kNothingToUndo, Describe(desired.name),
                 " has no earlier version that has run");
  }
  // Undoing the latest change waits for nobody while it is recent. Otherwise it is a deployment
  // like any other.
  ASSIGN_OR_RETURN(const bool is_recent,
                   IsInUndoWindow(write.tx(), desired.name.env, latest->replace_time));
  const bool waits = desired.stable().restored() || !is_recent;
  if (waits) {
    write.Affects({.kind = Effect::Kind::kDeployment,
                   .target = desired.name,
                   .summary = absl::StrCat("go back to ", ImagesOf(latest->past.version()),
                                           ", with the configuration that it had"),
                   .detail = kube::WriteObjects({ManifestOf(latest->past.version())})});
  }
  write.MarkAsUndo();
  ASSIGN_OR_RETURN(const std::optional<ResourceName> branch,
                   CreateUndoBranch(write, publisher, latest->past, force));
  Warnings warnings;
  if (branch && waits) {
    ASSIGN_OR_RETURN(const Namespace restored, FindNamespace(write.tx(), *branch));
    RETURN_IF_ERROR(CheckPublishedFitsSchema(write.tx(), restored));
  }
  if (branch) {
    ASSIGN_OR_RETURN(warnings, UndoAsCanary(write, *latest, *branch, desired));
  } else {
    ReplaceStableVersion(latest->past.version().manifest(), desired);
    desired.spec.mutable_stable()->set_has_run(true);
    desired.spec.mutable_stable()->set_restored(true);
    desired.spec.set_port(latest->past.port());
    RETURN_IF_ERROR(RemovePast(write.tx(), latest->id));
  }
  RETURN_IF_ERROR(SubmitChange(write, record));
  return warnings;
}

absl::Status Delete(Write& write, bool keep_objects, WorkloadRecord& record) {
  DesiredState& desired = record.desired;
  if (keep_objects) {
    // A canary's pods may live on, so their branch keeps its rule.
    RETURN_IF_ERROR(EndBranchHold(write.tx(), desired.name));
    return RemoveWorkload(write.tx(), record);
  }
  if (desired.state() == Workload::STATE_DELETING) return absl::OkStatus();
  RETURN_IF_ERROR(CheckNoCanaryOrDeletion(desired, "a deletion"));
  RETURN_IF_ERROR(TakeControl(write, desired));
  desired.spec.set_state(Workload::STATE_DELETING);
  write.Affects({Effect::Kind::kRemoval, desired.name, "delete it"});
  return SubmitChange(write, record);
}

absl::Status FinishChange(db::Transaction& tx, const Publisher& publisher, WorkloadRecord& record) {
  WorkloadSpec& spec = record.desired.spec;
  const Workload::State state = spec.state();
  if (state == Workload::STATE_DELETING) return RemoveWorkload(tx, record);
  if (state == Workload::STATE_CANARY || state == Workload::STATE_STABLE) return absl::OkStatus();

  Actor actor = ActorOf(spec.actor());
  actor.workload = spec.name();
  Write write(tx, actor,
              state == Workload::STATE_RATIFYING ? "workload.ratified" : "workload.retracted",
              spec.name());
  write.set_clearance({Clearance::Kind::kUnderWay});
  if (spec.canary().undoes() != 0) write.MarkAsUndo();
  if (state == Workload::STATE_RELEASING) {
    spec.mutable_stable()->set_has_run(true);
    spec.clear_former_routes();
  } else if (state == Workload::STATE_RATIFYING) {
    RETURN_IF_ERROR(FinishRatification(write, publisher, record));
  } else {
    RETURN_IF_ERROR(ClearBranch(write, record.desired));
  }
  spec.clear_canary();
  spec.set_state(Workload::STATE_STABLE);
  ResetStaleStatus(record.desired, record.status);
  RETURN_IF_ERROR(SaveSpec(tx, record));
  if (state == Workload::STATE_RELEASING) return absl::OkStatus();
  return write.Finish(absl::StrCat(R"({"name":")", spec.name(), R"("})")).status();
}

}  // namespace serin::admin::workloads
