#include "admin-service/rollout/stages/canary_stage.h"

#include "absl/strings/str_join.h"

#include "common/base/macros.h"

namespace serin::admin {
namespace {

constexpr absl::Duration kWorkloadPoll = absl::Milliseconds(200);

std::string WhatIsAwaited(const workloads::WorkloadStatus& status) {
  return status.message().empty() ? "waiting for the cluster" : status.message();
}

}  // namespace

CanaryStage::CanaryStage(FieldReader& fields) {
  const std::string text = fields.Text("workload");
  if (text.empty()) return;
  const absl::StatusOr<Id> id = Id::Parse(IdKind::kWorkload, text);
  fields.Check(id.status());
  workload_ = id.value_or(Id());
}

absl::StatusOr<ResourceName> CanaryStage::WorkloadIn(db::Transaction& /*tx*/,
                                                     const PipelineRun& run) const {
  return ResourceName{.app = run.target.app, .env = run.target.env, .workload = workload_};
}

absl::Status CanaryStage::CheckStart(Read& read, const PipelineRun& run) const {
  ASSIGN_OR_RETURN(const ResourceName name, WorkloadIn(read.tx(), run));
  ASSIGN_OR_RETURN(const Record record, workloads::FindWorkload(read.tx(), name));
  return workloads::CheckNotSteered(read, record.desired);
}

// Without this, a change request to ratify one canary could be applied to the next.
absl::StatusOr<std::string> CanaryStage::DescribeBasis(Read& read, const PipelineRun& run) const {
  ASSIGN_OR_RETURN(const ResourceName name, WorkloadIn(read.tx(), run));
  ASSIGN_OR_RETURN(const Record record, workloads::FindWorkload(read.tx(), name));
  const workloads::DesiredState& desired = record.desired;
  std::string basis = absl::StrCat("Workload ", desired.id(), " is at generation ",
                                   desired.spec.generation(), ", and runs ", desired.StableName());
  if (desired.spec.has_canary()) {
    absl::StrAppend(&basis, " with the canary ", desired.CanaryName());
  }
  return basis;
}

std::vector<Stage::Need> CanaryStage::Needs(const PipelineRun& run) const {
  return {{v1::PERMISSION_RELEASE, run.target.AppEnvironment()}};
}

// Past a Deployment's usual progress deadline, so that Kubernetes' verdict comes first.
absl::Duration CanaryStage::default_timeout() const { return absl::Minutes(15); }

bool CanaryStage::IsStillWanted(const workloads::DesiredState& desired,
                                const Memory& memory) const {
  return desired.canary().uid() == memory.uid() && desired.state() == v1::Workload::STATE_CANARY;
}

std::string CanaryStage::Outcome(const workloads::DesiredState& desired) const {
  return absl::StrCat(desired.CanaryName(), " has ", desired.spec.canary().weight(),
                      "% of the traffic");
}

absl::StatusOr<Progress> CanaryStage::Tick(StageContext& context) const {
  ASSIGN_OR_RETURN(Memory memory, context.ParseMemory<Memory>());
  if (memory.workload().empty()) {
    ASSIGN_OR_RETURN(const ResourceName name, WorkloadIn(context.read().tx(), context.run()));
    ASSIGN_OR_RETURN(Record record, workloads::LockWorkload(context.write(), name));
    memory.set_workload(record.desired.name.str());
    memory.set_weight(record.desired.spec.canary().weight());
    memory.set_header(record.desired.spec.canary().header());
    ASSIGN_OR_RETURN(const workloads::Warnings warnings, Begin(context, record));
    memory.set_uid(record.desired.canary().uid());
    context.memory() = memory.SerializeAsString();
    Progress begun = Progress::Waiting(absl::StrJoin(warnings, "; "), kWorkloadPoll);
    begun.emits_event = !warnings.empty();
    return begun;
  }

  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(memory.workload()));
  ASSIGN_OR_RETURN(const Record record, workloads::FindWorkload(context.read().tx(), name));
  if (!IsStillWanted(record.desired, memory))
    return Progress::Failed("the canary was retracted by hand");
  const workloads::WorkloadStatus& status = record.status;
  if (status.settled()) return Progress::Done(Outcome(record.desired));
  const bool is_unreachable = status.trouble() == v1::Workload::TROUBLE_UNREACHABLE;
  if (status.trouble() != v1::Workload::TROUBLE_UNSPECIFIED && !is_unreachable) {
    return Progress::Failed(status.message());
  }
  Progress waiting = Progress::Waiting(WhatIsAwaited(status), kWorkloadPoll);
  waiting.emits_event = is_unreachable && memory.trouble() != status.message();
  if (waiting.emits_event) memory.set_trouble(status.message());
  context.memory() = memory.SerializeAsString();
  return waiting;
}

absl::StatusOr<bool> CanaryStage::BeginUndo(StageContext& context, const Memory& memory,
                                            Record& record) const {
  if (memory.uid().empty() || record.desired.canary().uid() != memory.uid()) return false;
  RETURN_IF_ERROR(workloads::Retract(context.write(), record));
  return true;
}

absl::StatusOr<Progress> CanaryStage::Undo(StageContext& context) const {
  ASSIGN_OR_RETURN(Memory memory, context.ParseMemory<Memory>());
  if (memory.workload().empty()) return Progress::Done("it had changed nothing");
  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(memory.workload()));
  absl::StatusOr<Record> record = memory.undo_has_begun()
                                      ? workloads::FindWorkload(context.read().tx(), name)
                                      : workloads::LockWorkload(context.write(), name);
  if (absl::IsNotFound(record.status())) return Progress::Done("the workload has been deleted");
  RETURN_IF_ERROR(record.status());
  if (!memory.undo_has_begun()) {
    ASSIGN_OR_RETURN(const bool has_work, BeginUndo(context, memory, *record));
    if (!has_work) return Progress::Done("nothing is left of it");
    memory.set_undo_has_begun(true);
    context.memory() = memory.SerializeAsString();
  }

  const workloads::DesiredState& desired = record->desired;
  if (record->status.settled()) {
    return Progress::Done(desired.spec.has_canary()
                              ? CanaryStage::Outcome(desired)
                              : desired.StableName() +
                                    " has all the traffic, and no other version is left");
  }
  // Retry, and not Waiting, so that this holds up no other stage's undo.
  if (record->status.trouble() != v1::Workload::TROUBLE_UNSPECIFIED) {
    return Progress::Retry(record->status.message());
  }
  return Progress::Waiting(WhatIsAwaited(record->status), kWorkloadPoll);
}

}  // namespace serin::admin
