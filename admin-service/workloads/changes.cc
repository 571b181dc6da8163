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

// Makes the workload the writer's rollout's, or nobody's.
absl::Status TakeTheHelm(const Write& write, Blueprint& blueprint) {
  RETURN_IF_ERROR(CheckNotSteered(write, blueprint));
  if (blueprint.intent.rollout() != write.actor().rollout) blueprint.intent.clear_interrupted();
  blueprint.intent.set_rollout(write.actor().rollout);
  return absl::OkStatus();
}

// Declares what the blueprint has just been changed to do.
absl::Status NoteEffect(Write& write, const Blueprint& blueprint, std::string summary) {
  Effect effect{Effect::Kind::kDeployment, blueprint.name, std::move(summary)};
  effect.branch = ResourceName::Parse(blueprint.intent.canary().branch()).value_or(ResourceName());
  // These are new at each try, and tell a reviewer nothing.
  Blueprint shown = blueprint;
  shown.intent.mutable_stable()->clear_uid();
  if (shown.intent.has_canary()) {
    shown.intent.mutable_canary()->mutable_version()->clear_uid();
    shown.intent.mutable_canary()->mutable_version()->clear_label();
  }
  ASSIGN_OR_RETURN(effect.detail, Preview(std::move(shown)));
  write.Affects(std::move(effect));
  return absl::OkStatus();
}

std::string ImagesOf(const Version& version) {
  return absl::StrJoin(ImagesIn(ManifestOf(version)), ", ");
}

std::string ShareOf(const Blueprint& blueprint) {
  const Intent::Canary& canary = blueprint.intent.canary();
  return absl::StrCat("give ", ImagesOf(canary.version()), " ", canary.weight(), "% of the traffic",
                      canary.header().empty() ? "" : ", and requests with " + canary.header());
}

PastVersion AsPast(const Blueprint& blueprint) {
  PastVersion past;
  *past.mutable_version() = blueprint.stable();
  past.set_port(blueprint.intent.port());
  return past;
}

// Old code must not meet the new configuration either, so it comes back as a canary that is
// ratified at once. The version that it replaces need not be running.
absl::StatusOr<Warnings> UndoAsCanary(Write& write, const PastRecord& latest,
                                      const ResourceName& branch, Blueprint& blueprint) {
  RETURN_IF_ERROR(Prefixed("bringing the configuration back with the pods takes a canary",
                           CheckHasRoute(blueprint)));
  if (!blueprint.intent.former_routes().empty()) {
    return Error(reasons::kNoStableVersion, "the routes of ", Describe(blueprint.name),
                 " are still being changed; let that release finish first");
  }
  WishNextIteration(latest.past.version().manifest(), blueprint);
  blueprint.intent.set_state(Workload::STATE_RATIFYING);
  blueprint.intent.mutable_canary()->mutable_version()->set_restored(true);
  blueprint.intent.mutable_canary()->set_undoes(latest.id);
  blueprint.intent.mutable_canary()->set_force(true);
  return PairWithBranch(write, branch, blueprint);
}

absl::Status ConcludeRatification(Write& write, const Publisher& publisher,
                                  WorkloadRecord& record) {
  Intent& intent = record.blueprint.intent;
  PastVersion replaced = AsPast(record.blueprint);
  RETURN_IF_ERROR(Prefixed("the old pods have gone, but the branch cannot be promoted",
                           PromoteBranch(write, publisher, record.blueprint, replaced)));
  const int64_t undone = intent.canary().undoes();
  RETURN_IF_ERROR(undone == 0 ? AddPast(write.tx(), record.id, replaced)
                              : RemovePast(write.tx(), undone));
  *intent.mutable_stable() = intent.canary().version();
  intent.mutable_stable()->set_has_run(true);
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

absl::Status CheckNotSteered(const Read& read, const Blueprint& blueprint) {
  if (blueprint.intent.rollout() == read.actor().rollout) return absl::OkStatus();
  return CheckRolloutHasEnded(read.tx(), Describe(blueprint.name), blueprint.intent.rollout());
}

absl::StatusOr<Warnings> Release(Write& write, const v1::DeployWorkloadRequest& request,
                                 const std::optional<ManifestFile>& file, WorkloadRecord& record) {
  Blueprint& blueprint = record.blueprint;
  RETURN_IF_ERROR(TakeTheHelm(write, blueprint));
  const PastVersion before = AsPast(blueprint);
  ASSIGN_OR_RETURN(Warnings warnings, WishRelease(request, file, blueprint));
  RETURN_IF_ERROR(SubmitChange(write, record));
  RETURN_IF_ERROR(NoteEffect(
      write, blueprint,
      absl::StrCat("run ", blueprint.intent.replicas(), " of ", ImagesOf(blueprint.stable()))));
  // What never ran is nothing to go back to.
  if (before.version().has_run() && before.version().manifest() != blueprint.stable().manifest()) {
    RETURN_IF_ERROR(AddPast(write.tx(), record.id, before));
  }
  return warnings;
}

absl::StatusOr<Warnings> BeginCanary(Write& write, const v1::StartCanaryRequest& request,
                                     const std::optional<ManifestFile>& file,
                                     WorkloadRecord& record) {
  Blueprint& blueprint = record.blueprint;
  ASSIGN_OR_RETURN(Warnings warnings, WishCanary(request, file, record.sight, blueprint));
  RETURN_IF_ERROR(TakeTheHelm(write, blueprint));
  blueprint.intent.mutable_canary()->set_rollout(write.actor().rollout);
  if (!request.branch().empty()) {
    ASSIGN_OR_RETURN(const auto branch, ResourceName::Parse(request.branch(), {NameKind::kBranch}));
    ASSIGN_OR_RETURN(const Warnings more, PairWithBranch(write, branch, blueprint));
    warnings.insert(warnings.end(), more.begin(), more.end());
  }
  RETURN_IF_ERROR(NoteEffect(write, blueprint, ShareOf(blueprint)));
  RETURN_IF_ERROR(SubmitChange(write, record));
  return warnings;
}

absl::Status Reweigh(Write& write, const v1::SetCanaryWeightRequest& request,
                     WorkloadRecord& record) {
  RETURN_IF_ERROR(CheckCanaryIs(record.blueprint, {Workload::STATE_CANARY}));
  RETURN_IF_ERROR(TakeTheHelm(write, record.blueprint));
  Intent::Canary& canary = *record.blueprint.intent.mutable_canary();
  const Split before = WantedSplit(record.blueprint);
  if (request.has_weight()) {
    RETURN_IF_ERROR(CheckWeight(request.weight()));
    canary.set_weight(request.weight());
  }
  if (request.has_header()) {
    ASSIGN_OR_RETURN(*canary.mutable_header(), ParseHeaderMatch(request.header()));
  }
  if (canary.weight() > before.weight ||
      (!canary.header().empty() && canary.header() != before.header)) {
    RETURN_IF_ERROR(NoteEffect(write, record.blueprint, ShareOf(record.blueprint)));
  }
  return SubmitChange(write, record);
}

absl::Status Ratify(Write& write, const v1::RatifyCanaryRequest& request, WorkloadRecord& record) {
  Blueprint& blueprint = record.blueprint;
  RETURN_IF_ERROR(CheckTextFields(request));
  RETURN_IF_ERROR(CheckCanaryIs(blueprint, {Workload::STATE_CANARY, Workload::STATE_RATIFYING}));
  RETURN_IF_ERROR(TakeTheHelm(write, blueprint));
  Intent::Canary& canary = *blueprint.intent.mutable_canary();
  if (!request.message().empty()) canary.set_message(request.message());
  if (request.force()) canary.set_force(true);
  RETURN_IF_ERROR(CheckBranchCanBePromoted(write.tx(), blueprint));
  blueprint.intent.set_state(Workload::STATE_RATIFYING);
  RETURN_IF_ERROR(NoteEffect(write, blueprint, "ratify " + ImagesOf(blueprint.canary())));
  return SubmitChange(write, record);
}

absl::Status Retract(Write& write, WorkloadRecord& record) {
  Blueprint& blueprint = record.blueprint;
  // A second responder must not start the drain again.
  if (blueprint.state() == Workload::STATE_RETRACTING) return absl::OkStatus();
  RETURN_IF_ERROR(CheckCanaryIs(blueprint, {Workload::STATE_CANARY, Workload::STATE_RATIFYING}));
  const absl::Status helm = TakeTheHelm(write, blueprint);
  if (!HasReason(helm, reasons::kRolloutInProgress)) RETURN_IF_ERROR(helm);
  if (!helm.ok()) blueprint.intent.set_interrupted(true);
  blueprint.intent.set_state(Workload::STATE_RETRACTING);
  return SubmitChange(write, record);
}

absl::StatusOr<Warnings> Undo(Write& write, const Publisher& publisher, bool force,
                              WorkloadRecord& record) {
  Blueprint& blueprint = record.blueprint;
  RETURN_IF_ERROR(CheckIsAtRest(blueprint, "an undo"));
  RETURN_IF_ERROR(TakeTheHelm(write, blueprint));
  ASSIGN_OR_RETURN(const std::optional<PastRecord> latest, FindLatestPast(write.tx(), record.id));
  if (!latest) {
    return Error(reasons::kNothingToUndo, Describe(blueprint.name),
                 " has no earlier version that has run");
  }
  // Undoing the latest change waits for nobody while it is recent. Otherwise it is a deployment
  // like any other.
  ASSIGN_OR_RETURN(const bool is_recent,
                   IsInUndoWindow(write.tx(), blueprint.name.env, latest->replace_time));
  const bool waits = blueprint.stable().restored() || !is_recent;
  if (waits) {
    write.Affects({.kind = Effect::Kind::kDeployment,
                   .target = blueprint.name,
                   .summary = absl::StrCat("go back to ", ImagesOf(latest->past.version()),
                                           ", with the configuration that it had"),
                   .detail = kube::WriteObjects({ManifestOf(latest->past.version())})});
  }
  write.MarkAsUndo();
  ASSIGN_OR_RETURN(const std::optional<ResourceName> branch,
                   BranchThatUndoes(write, publisher, latest->past, force));
  Warnings warnings;
  if (branch && waits) {
    ASSIGN_OR_RETURN(const Namespace restored, FindNamespace(write.tx(), *branch));
    RETURN_IF_ERROR(CheckPublishedFitsSchema(write.tx(), restored));
  }
  if (branch) {
    ASSIGN_OR_RETURN(warnings, UndoAsCanary(write, *latest, *branch, blueprint));
  } else {
    WishInPlace(latest->past.version().manifest(), blueprint);
    blueprint.intent.mutable_stable()->set_has_run(true);
    blueprint.intent.mutable_stable()->set_restored(true);
    blueprint.intent.set_port(latest->past.port());
    RETURN_IF_ERROR(RemovePast(write.tx(), latest->id));
  }
  RETURN_IF_ERROR(SubmitChange(write, record));
  return warnings;
}

absl::Status Delete(Write& write, bool keep_objects, WorkloadRecord& record) {
  Blueprint& blueprint = record.blueprint;
  if (keep_objects) {
    // A canary's pods may live on, so their branch keeps its rule.
    RETURN_IF_ERROR(LetGoOfBranch(write.tx(), blueprint.name));
    return RemoveWorkload(write.tx(), record);
  }
  if (blueprint.state() == Workload::STATE_DELETING) return absl::OkStatus();
  RETURN_IF_ERROR(CheckIsAtRest(blueprint, "a deletion"));
  RETURN_IF_ERROR(TakeTheHelm(write, blueprint));
  blueprint.intent.set_state(Workload::STATE_DELETING);
  write.Affects({Effect::Kind::kRemoval, blueprint.name, "delete it"});
  return SubmitChange(write, record);
}

absl::Status Conclude(db::Transaction& tx, const Publisher& publisher, WorkloadRecord& record) {
  Intent& intent = record.blueprint.intent;
  const Workload::State state = intent.state();
  if (state == Workload::STATE_DELETING) return RemoveWorkload(tx, record);
  if (state == Workload::STATE_CANARY || state == Workload::STATE_STABLE) return absl::OkStatus();

  Actor actor = ActorOf(intent.actor());
  actor.workload = intent.name();
  Write write(tx, actor,
              state == Workload::STATE_RATIFYING ? "workload.ratified" : "workload.retracted",
              intent.name());
  write.set_clearance({Clearance::Kind::kUnderWay});
  if (intent.canary().undoes() != 0) write.MarkAsUndo();
  if (state == Workload::STATE_RELEASING) {
    intent.mutable_stable()->set_has_run(true);
    intent.clear_former_routes();
  } else if (state == Workload::STATE_RATIFYING) {
    RETURN_IF_ERROR(ConcludeRatification(write, publisher, record));
  } else {
    RETURN_IF_ERROR(ClearBranch(write, record.blueprint));
  }
  intent.clear_canary();
  intent.set_state(Workload::STATE_STABLE);
  CatchUp(record.blueprint, record.sight);
  RETURN_IF_ERROR(SaveIntent(tx, record));
  if (state == Workload::STATE_RELEASING) return absl::OkStatus();
  return write.Finish(absl::StrCat(R"({"name":")", intent.name(), R"("})")).status();
}

}  // namespace serin::admin::workloads
