#include "admin-service/rollout/engine/handlers.h"

#include <string>

#include "admin-service/config/catalog/records.h"
#include "admin-service/config/releases/lost_namespace.h"
#include "admin-service/core/conventions.h"
#include "admin-service/core/lost_entries.h"
#include "admin-service/fleet/rejection_reasons.h"
#include "admin-service/identity/caller_rights.h"
#include "admin-service/rollout/engine/lease_store.h"
#include "admin-service/rollout/engine/start.h"
#include "admin-service/rollout/engine/tick.h"
#include "common/base/error.h"

namespace serin::admin {
namespace {

void HideReasons(const Rights& rights, const PipelineRun& run, v1::Verdict& verdict) {
  for (v1::Verdict::Suspect& suspect : *verdict.mutable_suspects()) {
    HideReasonFrom(rights, run.target, *suspect.mutable_client());
  }
}

v1::Rollout AsShownTo(const Rights& rights, const PipelineRun& run, v1::Rollout rollout) {
  for (v1::Rollout::Stage& stage : *rollout.mutable_stages()) {
    if (stage.has_verdict()) HideReasons(rights, run, *stage.mutable_verdict());
  }
  if (rollout.has_watch()) HideReasons(rights, run, *rollout.mutable_watch());
  return rollout;
}

absl::StatusOr<v1::Rollout> Show(Read& read, const RolloutRecord& record) {
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  v1::Rollout rollout = AsShownTo(rights, record.run, record.state.rollout());
  ASSIGN_OR_RETURN(*rollout.mutable_source(), LoadSource(read.tx(), record.id));
  return rollout;
}

// A rollout's name does not say what its target is, so the portal could not check this.
absl::Status RequireOnTarget(const Read& read, v1::Permission permission, const PipelineRun& run) {
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  const Scope target = Scope::Of(run.target);
  if (rights.Allows(v1::PERMISSION_BROWSE, target)) return rights.Require(permission, target);
  // The usual refusal would name the target.
  return Error(reasons::kPermissionDenied, "permission denied for ", read.actor().user,
               ": this needs a role on the target of ", Describe(run.name));
}

absl::StatusOr<RolloutRecord> FindToView(Read& read, const std::string& text) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(text, {NameKind::kRollout}));
  ASSIGN_OR_RETURN(RolloutRecord record, FindRollout(read.tx(), name));
  RETURN_IF_ERROR(RequireOnTarget(read, v1::PERMISSION_VIEW, record.run));
  return record;
}

absl::StatusOr<RolloutRecord> LockToAct(Write& write, const rpc::Message& request,
                                        const std::string& text) {
  RETURN_IF_ERROR(CheckTextFields(request));
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(text, {NameKind::kRollout}));
  ASSIGN_OR_RETURN(RolloutRecord record, LockRollout(write.tx(), name));
  RETURN_IF_ERROR(RequireOnTarget(write, v1::PERMISSION_RELEASE, record.run));
  write.SetAuditResource(record.run.name);
  record.state.Advance();
  return record;
}

absl::StatusOr<v1::Rollout> SaveAndWake(Write& write, const RolloutRecord& record) {
  RETURN_IF_ERROR(SaveRollout(write.tx(), record));
  RETURN_IF_ERROR(WakeWithin(write.tx(), record.id, absl::ZeroDuration()));
  return Show(write, record);
}

std::string UserOf(const Read& read) { return UserNamed(read.actor().user); }

absl::StatusOr<ChosenPipeline> ChoosePipeline(Read& read, const v1::StartRolloutRequest& request,
                                              const ResourceName& target) {
  if (request.has_pipeline())
    return ChooseStored(read, target.app, request.pipeline(), request.pipeline_version());
  if (request.pipeline_version() != 0) {
    return Error(reasons::kInvalidField, "only a stored pipeline has versions");
  }
  if (request.has_source()) return ChosenPipeline{request.source()};
  return ChooseForSteps(read, target, request.steps());
}

absl::StatusOr<v1::Rollout> StartRollout(Write& write, const v1::StartRolloutRequest& request,
                                         const StageRegistry& registry) {
  StartOptions options{.branch_release = request.branch_release(),
                       .parameters = {request.parameters().begin(), request.parameters().end()}};
  ASSIGN_OR_RETURN(
      options.target,
      ResourceName::Parse(request.target(), {NameKind::kBranch, NameKind::kAppEnvironment}));
  ASSIGN_OR_RETURN(options.pipeline, ChoosePipeline(write, request, options.target));
  return CreateRollout(write, registry, options);
}

absl::StatusOr<v1::Rollout> RetryRollout(Write& write, const v1::RetryRolloutRequest& request,
                                         const StageRegistry& registry) {
  ASSIGN_OR_RETURN(const RolloutRecord record, LockToAct(write, request, request.name()));
  RETURN_IF_ERROR(record.state.CheckRetry());
  const v1::Rollout& earlier = record.state.rollout();
  StartOptions options{.target = record.run.target, .parameters = record.state.given_parameters()};
  ASSIGN_OR_RETURN(options.pipeline.source, LoadSource(write.tx(), record.id));
  options.pipeline.origin.set_pipeline(earlier.pipeline());
  options.pipeline.origin.set_pipeline_version(earlier.pipeline_version());
  options.pipeline.origin.set_strategy(earlier.strategy());
  options.pipeline.origin.set_retry_of(earlier.name());
  RETURN_IF_ERROR(SaveRollout(write.tx(), record));
  return CreateRollout(write, registry, options);
}

absl::StatusOr<v1::Rollout> GetRollout(Read& read, const v1::GetRolloutRequest& request) {
  ASSIGN_OR_RETURN(const RolloutRecord record, FindToView(read, request.name()));
  return Show(read, record);
}

absl::StatusOr<v1::ListRolloutsResponse> ListRollouts(Read& read,
                                                      const v1::ListRolloutsRequest& request) {
  ASSIGN_OR_RETURN(const auto parent,
                   ResourceName::Parse(request.parent(), {NameKind::kApp, NameKind::kAppEnvironment,
                                                          NameKind::kCluster, NameKind::kNamespace,
                                                          NameKind::kBranch}));
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  v1::ListRolloutsResponse page;
  const auto add = [&](const PipelineRun& run, const v1::Rollout& rollout) {
    if (!rights.Allows(v1::PERMISSION_VIEW, Scope::Of(run.target))) return false;
    v1::Rollout& listed = *page.add_rollouts() = AsShownTo(rights, run, rollout);
    for (v1::Rollout::Stage& stage : *listed.mutable_stages()) {
      if (stage.has_verdict()) stage.mutable_verdict()->clear_series();
    }
    if (listed.has_watch()) listed.mutable_watch()->clear_series();
    return true;
  };
  ASSIGN_OR_RETURN(*page.mutable_next_page_token(),
                   ListRolloutPage(read.tx(), parent, request, add));
  return page;
}

absl::StatusOr<v1::ListRolloutEventsResponse> ListRolloutEvents(
    Read& read, const v1::ListRolloutEventsRequest& request) {
  ASSIGN_OR_RETURN(const RolloutRecord record, FindToView(read, request.parent()));
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(read));
  ASSIGN_OR_RETURN(auto page, ListEventPage(read.tx(), record.id, request));
  for (v1::RolloutEvent& event : *page.mutable_events()) {
    if (event.has_verdict()) HideReasons(rights, record.run, *event.mutable_verdict());
  }
  return page;
}

absl::StatusOr<v1::Rollout> PauseRollout(Write& write, const v1::PauseRolloutRequest& request) {
  ASSIGN_OR_RETURN(RolloutRecord record, LockToAct(write, request, request.name()));
  RETURN_IF_ERROR(record.state.Pause(UserOf(write), request.comment()));
  return SaveAndWake(write, record);
}

absl::StatusOr<v1::Rollout> ResumeRollout(Write& write, const v1::ResumeRolloutRequest& request) {
  ASSIGN_OR_RETURN(RolloutRecord record, LockToAct(write, request, request.name()));
  RETURN_IF_ERROR(record.state.Resume(UserOf(write), request.comment()));
  return SaveAndWake(write, record);
}

// After a restore, an undo could not announce a namespace whose entry was lost. This keeps the lost
// entry, which changes nothing for clients.
absl::Status UnblockUndoAfterRestore(Write& write, const Publisher& publisher,
                                     RolloutRecord& record) {
  const ResourceName name = record.run.name;
  if (record.state.ended()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const EnvironmentRecord env, FindEnvironment(write.tx(), name));
  const std::string key = name.key();
  RETURN_IF_ERROR(ForgetLost(write.tx(), {env.id, {kPaused}, {key}}));
  if (record.run.target.branch.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto lost, LostNamespace::Find(write.tx(), env.id, record.run.target));
  if (!lost) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Namespace ns, LockNamespace(write, record.run.target.Namespace()));
  RETURN_IF_ERROR(publisher.KeepLost(write, ns));
  write.SetAuditResource(name);
  ASSIGN_OR_RETURN(record, LockRollout(write.tx(), name));
  record.state.Advance();
  if (!record.state.ended()) return absl::OkStatus();
  return Error(reasons::kRestorePending, "the database has been restored, and the branch of ",
               Describe(name),
               " has moved on since the backup, so there is nothing to abort; abandoning the "
               "branch takes its clients off");
}

absl::StatusOr<v1::Rollout> AbortRollout(Write& write, const v1::AbortRolloutRequest& request,
                                         const Publisher& publisher) {
  ASSIGN_OR_RETURN(RolloutRecord record, LockToAct(write, request, request.name()));
  RETURN_IF_ERROR(UnblockUndoAfterRestore(write, publisher, record));
  RETURN_IF_ERROR(record.state.Abort(UserOf(write), request.comment()));
  // Its holder may be dead, and this cannot wait for the lease to run out.
  RETURN_IF_ERROR(ExpireLease(write.tx(), record.id));
  return SaveAndWake(write, record);
}

absl::StatusOr<v1::Rollout> JudgeRollout(Write& write, const v1::JudgeRolloutRequest& request,
                                         const StageRegistry& registry) {
  ASSIGN_OR_RETURN(RolloutRecord record, LockToAct(write, request, request.name()));
  const bool approves = request.decision() == v1::JudgeRolloutRequest::DECISION_APPROVE;
  if (!approves && request.decision() != v1::JudgeRolloutRequest::DECISION_REJECT) {
    return Error(reasons::kInvalidField, "the decision must be to approve or to reject");
  }
  ASSIGN_OR_RETURN(const int stage, record.state.StageToJudge(request.stage()));
  ASSIGN_OR_RETURN(const Plan plan, LoadPlan(write.tx(), record, registry));
  const bool is_starter = write.actor().user_id == record.state.stored().starter().user_id();
  RETURN_IF_ERROR(plan.stages.at(stage).stage->CheckJudge(is_starter, approves));
  v1::Rollout::Judgment judgment;
  judgment.set_approved(approves);
  judgment.set_judge(UserOf(write));
  judgment.set_comment(request.comment());
  record.state.Judge(stage, judgment);
  return SaveAndWake(write, record);
}

}  // namespace

void AddRolloutHandlers(Router& router, const StageRegistry& registry, const Publisher& publisher) {
  router.AddAll(GetRollout, ListRollouts, ListRolloutEvents, PauseRollout, ResumeRollout);
  router.Add(StartRollout, registry);
  router.Add(RetryRollout, registry);
  router.Add(AbortRollout, publisher);
  router.Add(JudgeRollout, registry);
}

}  // namespace serin::admin
