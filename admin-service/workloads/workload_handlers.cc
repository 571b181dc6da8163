#include <optional>
#include <string>
#include <utility>

#include "admin-service/core/lookup.h"
#include "admin-service/identity/caller_rights.h"
#include "admin-service/workloads/adoption.h"
#include "admin-service/workloads/binding_store.h"
#include "admin-service/workloads/changes.h"
#include "admin-service/workloads/handlers.h"
#include "admin-service/workloads/observe/status.h"
#include "admin-service/workloads/plan/preview.h"
#include "common/base/error.h"
#include "common/base/quote.h"

namespace serin::admin::workloads {
namespace {

absl::StatusOr<ResourceName> ParseWorkload(const std::string& text) {
  return ResourceName::Parse(text, {NameKind::kWorkload, NameKind::kAppEnvironment});
}

absl::StatusOr<WorkloadRecord> LockNamed(Write& write, const std::string& text) {
  ASSIGN_OR_RETURN(const ResourceName name, ParseWorkload(text));
  return LockWorkload(write, name);
}

absl::StatusOr<v1::Workload> ShowWithRollout(db::Transaction& tx, const WorkloadRecord& record) {
  v1::Workload shown = Show(record.desired, record.status);
  absl::Status ended = CheckRolloutHasEnded(tx, "", record.desired.spec.rollout());
  if (ended.ok()) return shown;
  if (!HasReason(ended, reasons::kRolloutInProgress)) return ended;
  shown.set_rollout(record.desired.spec.rollout());
  return shown;
}

absl::StatusOr<v1::WorkloadOutcome> OutcomeOf(Write& write, const WorkloadRecord& record,
                                              bool validate_only, const Warnings& warnings = {}) {
  v1::WorkloadOutcome outcome;
  ASSIGN_OR_RETURN(*outcome.mutable_workload(), ShowWithRollout(write.tx(), record));
  outcome.mutable_warnings()->Add(warnings.begin(), warnings.end());
  if (validate_only) {
    ASSIGN_OR_RETURN(*outcome.mutable_manifests(), Preview(record.desired));
  }
  return outcome;
}

// A first workload without a name has its app's.
absl::StatusOr<DesiredState> DesiredStateNamed(ResourceName name, const v1::Binding& binding) {
  if (name.workload.empty()) name.workload = name.app;
  return NewDesiredState(name, binding);
}

absl::StatusOr<v1::WorkloadOutcome> PreviewUnbound(Write& write, const ResourceName& name,
                                                   const v1::DeployWorkloadRequest& request,
                                                   const std::optional<ManifestFile>& file) {
  v1::Binding binding = DefaultBinding();
  binding.set_name(name.AppEnvironment().str());
  binding.set_namespace_(name.env.key());
  WorkloadRecord record;
  ASSIGN_OR_RETURN(record.desired, DesiredStateNamed(name, binding));
  ASSIGN_OR_RETURN(Warnings warnings, ApplyReleaseRequest(request, file, record.desired));
  warnings.push_back(absl::StrCat(name.AppEnvironment().target(),
                                  " is not bound to a Kubernetes namespace yet, so this assumes ",
                                  binding.namespace_()));
  return OutcomeOf(write, record, /*validate_only=*/true, warnings);
}

absl::Status AdoptDeployment(Write& write, const v1::DeployWorkloadRequest& request,
                             const ClusterReader& cluster_reader, WorkloadRecord& record) {
  DesiredState& desired = record.desired;
  RETURN_IF_ERROR(RequirePermission(write, v1::PERMISSION_MANAGE, desired.name));
  // A release that found the Deployment in its way has run nothing, and may be turned into this.
  if (desired.stable().has_run() || desired.state() == v1::Workload::STATE_DELETING) {
    return AlreadyExists(desired.name);
  }
  if (request.pods().ByteSizeLong() > 0) {
    return Error(reasons::kInvalidField,
                 "an adoption keeps the pod template that runs; change that in the next release");
  }
  ASSIGN_OR_RETURN(const absl::StatusOr<ObservedObjects>* objects,
                   cluster_reader.ObserveForHandler(write.tx(), desired));
  RETURN_IF_ERROR(objects->status());
  return Adopt(**objects, desired);
}

absl::StatusOr<v1::WorkloadOutcome> DeployWorkload(Write& write,
                                                   const v1::DeployWorkloadRequest& request,
                                                   const ClusterReader& cluster_reader) {
  ASSIGN_OR_RETURN(ResourceName name, ParseWorkload(request.name()));
  ASSIGN_OR_RETURN(const std::optional<ManifestFile> file, FileIn(request.pods()));
  const absl::StatusOr<BindingRecord> bound = LockBinding(write, name);
  ASSIGN_OR_RETURN(name, NameFor(write.tx(), name, file));
  if (HasReason(bound.status(), reasons::kNotBound) && request.validate_only() &&
      !request.adopt()) {
    return PreviewUnbound(write, name, request, file);
  }
  RETURN_IF_ERROR(bound.status());

  absl::StatusOr<WorkloadRecord> record = LockWorkload(write, name);
  if (absl::IsNotFound(record.status())) {
    record = WorkloadRecord{.binding_id = bound->id};
    ASSIGN_OR_RETURN(record->desired, DesiredStateNamed(name, bound->binding));
  }
  RETURN_IF_ERROR(record.status());
  if (request.adopt()) RETURN_IF_ERROR(AdoptDeployment(write, request, cluster_reader, *record));
  ASSIGN_OR_RETURN(const std::vector<std::string> present, ListWorkloadIds(write.tx(), name));
  const bool is_another = record->id == 0 && !present.empty();
  ASSIGN_OR_RETURN(Warnings warnings, Release(write, request, file, *record));
  if (is_another) {
    warnings.push_back(absl::StrCat("this adds the workload ", record->desired.id(), " beside ",
                                    QuoteSome(present), ", so commands must now name one"));
  }
  return OutcomeOf(write, *record, request.validate_only(), warnings);
}

absl::StatusOr<v1::WorkloadOutcome> StartCanary(Write& write,
                                                const v1::StartCanaryRequest& request) {
  ASSIGN_OR_RETURN(ResourceName name, ParseWorkload(request.name()));
  ASSIGN_OR_RETURN(const std::optional<ManifestFile> file, FileIn(request.pods()));
  ASSIGN_OR_RETURN(name, NameFor(write.tx(), name, file));
  absl::StatusOr<WorkloadRecord> record = LockWorkload(write, name);
  RETURN_IF_ERROR(AsRefusalOfCanary(record.status()));
  ASSIGN_OR_RETURN(const Warnings warnings, BeginCanary(write, request, file, *record));
  return OutcomeOf(write, *record, request.validate_only(), warnings);
}

absl::StatusOr<v1::WorkloadOutcome> SetCanaryWeight(Write& write,
                                                    const v1::SetCanaryWeightRequest& request) {
  ASSIGN_OR_RETURN(WorkloadRecord record, LockNamed(write, request.name()));
  RETURN_IF_ERROR(SetWeight(write, request, record));
  return OutcomeOf(write, record, request.validate_only());
}

absl::StatusOr<v1::WorkloadOutcome> RatifyCanary(Write& write,
                                                 const v1::RatifyCanaryRequest& request) {
  ASSIGN_OR_RETURN(WorkloadRecord record, LockNamed(write, request.name()));
  RETURN_IF_ERROR(Ratify(write, request, record));
  return OutcomeOf(write, record, request.validate_only());
}

absl::StatusOr<v1::WorkloadOutcome> RetractCanary(Write& write,
                                                  const v1::RetractCanaryRequest& request) {
  ASSIGN_OR_RETURN(WorkloadRecord record, LockNamed(write, request.name()));
  RETURN_IF_ERROR(Retract(write, record));
  return OutcomeOf(write, record, request.validate_only());
}

absl::StatusOr<v1::WorkloadOutcome> UndoDeploy(Write& write, const v1::UndoDeployRequest& request,
                                               const Publisher& publisher) {
  ASSIGN_OR_RETURN(WorkloadRecord record, LockNamed(write, request.name()));
  ASSIGN_OR_RETURN(const Warnings warnings, Undo(write, publisher, request.force(), record));
  return OutcomeOf(write, record, request.validate_only(), warnings);
}

absl::StatusOr<v1::WorkloadOutcome> DeleteWorkload(Write& write,
                                                   const v1::DeleteWorkloadRequest& request) {
  ASSIGN_OR_RETURN(WorkloadRecord record, LockNamed(write, request.name()));
  RETURN_IF_ERROR(Delete(write, request.keep_objects(), record));
  return OutcomeOf(write, record, /*validate_only=*/false);
}

absl::StatusOr<v1::Workload> GetWorkload(Read& read, const v1::GetWorkloadRequest& request,
                                         const ClusterReader& cluster_reader) {
  ASSIGN_OR_RETURN(const ResourceName name, ParseWorkload(request.name()));
  ASSIGN_OR_RETURN(WorkloadRecord record, FindWorkload(read.tx(), name));
  if (!request.live()) return ShowWithRollout(read.tx(), record);
  ASSIGN_OR_RETURN(const auto* observed,
                   cluster_reader.ObserveForHandler(read.tx(), record.desired));
  const absl::StatusOr<ObservedObjects>& objects = *observed;
  ASSIGN_OR_RETURN(const absl::Time now, DatabaseTime(read.tx()));
  const absl::Status seen = kube::CatchJsonErrors([&] {
    if (objects.ok()) UpdateStatus(ObservedState(record.desired, *objects), now, record.status);
    return objects.status();
  });
  if (!seen.ok()) RecordFailure(seen, record.status);
  return ShowWithRollout(read.tx(), record);
}

absl::StatusOr<v1::ListWorkloadsResponse> ListWorkloads(Read& read,
                                                        const v1::ListWorkloadsRequest& request) {
  ASSIGN_OR_RETURN(
      const auto parent,
      ResourceName::Parse(request.parent(), {NameKind::kApp, NameKind::kAppEnvironment}));
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  v1::ListWorkloadsResponse page;
  const auto add = [&](const WorkloadRecord& record) -> absl::StatusOr<bool> {
    if (!rights.Allows(v1::PERMISSION_VIEW, Scope::Of(record.desired.name))) return false;
    ASSIGN_OR_RETURN(v1::Workload shown, ShowWithRollout(read.tx(), record));
    shown.mutable_stable()->clear_manifest();
    if (shown.has_canary()) shown.mutable_canary()->clear_manifest();
    *page.add_workloads() = std::move(shown);
    return true;
  };
  ASSIGN_OR_RETURN(*page.mutable_next_page_token(),
                   ListWorkloadPage(read.tx(), parent, request, add));
  return page;
}

}  // namespace

void AddWorkloadHandlers(Router& router, const Publisher& publisher,
                         const ClusterReader& cluster_reader) {
  router.AddAll(StartCanary, SetCanaryWeight, RatifyCanary, RetractCanary, DeleteWorkload,
                ListWorkloads);
  router.Add(DeployWorkload, cluster_reader);
  router.Add(UndoDeploy, publisher);
  router.Add(GetWorkload, cluster_reader);
}

}  // namespace serin::admin::workloads
