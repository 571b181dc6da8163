#include "admin-service/rollout/stages/canary_stage.h"

#include "absl/strings/str_join.h"

#include "common/base/macros.h"

namespace serin::admin {
namespace {

constexpr absl::Duration kWorkloadPoll = absl::Milliseconds(200);

std::string WhatIsAwaited(const workloads::Sight& sight) {
  return sight.message().empty() ? "waiting for the cluster" : sight.message();
}

}  // namespace

CanaryStage::CanaryStage(FieldReader& fields) {
  const std::string text = fields.Text("workload");
  if (text.empty()) return;
  const absl::StatusOr<Id> id = Id::Parse(IdKind::kWorkload, text);
  if (!id.ok()) fields.Refuse(id.status().message());
  workload_ = id.value_or(Id());
}

absl::StatusOr<ResourceName> CanaryStage::WorkloadIn(db::Transaction& /*tx*/,
                                                     const Run& run) const {
  return ResourceName{.app = run.target.app, .env = run.target.env, .workload = workload_};
}

absl::Status CanaryStage::CheckStart(Read& read, const Run& run) const {
  ASSIGN_OR_RETURN(const ResourceName name, WorkloadIn(read.tx(), run));
  ASSIGN_OR_RETURN(const Record record, workloads::FindWorkload(read.tx(), name));
  return workloads::CheckNotSteered(read, record.blueprint);
}

// Or a request to ratify one canary could be applied to the next.
absl::StatusOr<std::string> CanaryStage::DescribeBasis(Read& read, const Run& run) const {
  ASSIGN_OR_RETURN(const ResourceName name, WorkloadIn(read.tx(), run));
  ASSIGN_OR_RETURN(const Record record, workloads::FindWorkload(read.tx(), name));
  const workloads::Blueprint& blueprint = record.blueprint;
  std::string basis =
      absl::StrCat("Workload ", blueprint.id(), " is at generation ", blueprint.intent.generation(),
                   ", and runs ", blueprint.DeploymentName(blueprint.stable().iteration()));
  if (blueprint.intent.has_canary()) {
    absl::StrAppend(&basis, " with the canary ",
                    blueprint.DeploymentName(blueprint.canary().iteration()));
  }
  return basis;
}

std::vector<Stage::Need> CanaryStage::Needs(const Run& run) const {
  return {{v1::PERMISSION_RELEASE, run.target.AppEnvironment()}};
}

// Past a Deployment's usual progress deadline, so that Kubernetes' verdict comes first.
absl::Duration CanaryStage::default_timeout() const { return absl::Minutes(15); }

bool CanaryStage::IsOnCourse(const workloads::Blueprint& blueprint, const Watch& watch) const {
  return blueprint.canary().uid() == watch.uid() && blueprint.state() == v1::Workload::STATE_CANARY;
}

std::string CanaryStage::Outcome(const workloads::Blueprint& blueprint) const {
  return absl::StrCat(blueprint.DeploymentName(blueprint.canary().iteration()), " has ",
                      blueprint.intent.canary().weight(), "% of the traffic");
}

absl::StatusOr<Progress> CanaryStage::Step(StepContext& context) const {
  Watch watch;
  if (!watch.ParseFromString(context.memory())) return absl::DataLossError("damaged state");
  if (watch.workload().empty()) {
    ASSIGN_OR_RETURN(const ResourceName name, WorkloadIn(context.read().tx(), context.run()));
    ASSIGN_OR_RETURN(Record record, workloads::LockWorkload(context.write(), name));
    watch.set_workload(record.blueprint.name.str());
    watch.set_weight(record.blueprint.intent.canary().weight());
    watch.set_header(record.blueprint.intent.canary().header());
    ASSIGN_OR_RETURN(const workloads::Warnings warnings, Begin(context, record));
    watch.set_uid(record.blueprint.canary().uid());
    context.memory() = watch.SerializeAsString();
    Progress begun = Progress::Waiting(absl::StrJoin(warnings, "; "), kWorkloadPoll);
    begun.is_news = !warnings.empty();
    return begun;
  }

  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(watch.workload()));
  ASSIGN_OR_RETURN(const Record record, workloads::FindWorkload(context.read().tx(), name));
  if (!IsOnCourse(record.blueprint, watch))
    return Progress::Failed("the canary was retracted by hand");
  const workloads::Sight& sight = record.sight;
  if (sight.settled()) return Progress::Done(Outcome(record.blueprint));
  const bool is_unreachable = sight.trouble() == v1::Workload::TROUBLE_UNREACHABLE;
  if (sight.trouble() != v1::Workload::TROUBLE_UNSPECIFIED && !is_unreachable) {
    return Progress::Failed(sight.message());
  }
  Progress waiting = Progress::Waiting(WhatIsAwaited(sight), kWorkloadPoll);
  waiting.is_news = is_unreachable && watch.trouble() != sight.message();
  if (waiting.is_news) watch.set_trouble(sight.message());
  context.memory() = watch.SerializeAsString();
  return waiting;
}

absl::StatusOr<bool> CanaryStage::BeginUndo(StepContext& context, const Watch& watch,
                                            Record& record) const {
  if (watch.uid().empty() || record.blueprint.canary().uid() != watch.uid()) return false;
  RETURN_IF_ERROR(workloads::Retract(context.write(), record));
  return true;
}

absl::StatusOr<Progress> CanaryStage::Undo(StepContext& context) const {
  Watch watch;
  if (!watch.ParseFromString(context.memory())) return absl::DataLossError("damaged state");
  if (watch.workload().empty()) return Progress::Done("it had changed nothing");
  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(watch.workload()));
  absl::StatusOr<Record> record = watch.undo_has_begun()
                                      ? workloads::FindWorkload(context.read().tx(), name)
                                      : workloads::LockWorkload(context.write(), name);
  if (absl::IsNotFound(record.status())) return Progress::Done("the workload has been deleted");
  RETURN_IF_ERROR(record.status());
  if (!watch.undo_has_begun()) {
    ASSIGN_OR_RETURN(const bool has_work, BeginUndo(context, watch, *record));
    if (!has_work) return Progress::Done("nothing is left of it");
    watch.set_undo_has_begun(true);
    context.memory() = watch.SerializeAsString();
  }

  const workloads::Blueprint& blueprint = record->blueprint;
  if (record->sight.settled()) {
    return Progress::Done(blueprint.intent.has_canary()
                              ? CanaryStage::Outcome(blueprint)
                              : blueprint.DeploymentName(blueprint.stable().iteration()) +
                                    " has all the traffic, and no other version is left");
  }
  // As a failure, trouble holds up no other stage's undo.
  if (record->sight.trouble() != v1::Workload::TROUBLE_UNSPECIFIED) {
    return Progress::Retry(record->sight.message());
  }
  return Progress::Waiting(WhatIsAwaited(record->sight), kWorkloadPoll);
}

}  // namespace serin::admin
