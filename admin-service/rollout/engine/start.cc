#include "admin-service/rollout/engine/start.h"

#include <utility>

#include "admin-service/config/branches/branch_store.h"
#include "admin-service/config/branches/rollout_check.h"
#include "admin-service/config/releases/publisher.h"
#include "admin-service/core/lookup.h"
#include "admin-service/rollout/engine/keyless_clients.h"
#include "admin-service/rollout/engine/pinning.h"
#include "admin-service/rollout/engine/tick.h"
#include "admin-service/rollout/pipelines/pipeline_store.h"
#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

// Returns the branch's name as it is stored.
absl::StatusOr<ResourceName> BindToBranch(Write& write, const StartOptions& options,
                                          internal::v1::StoredRollout& stored) {
  v1::Rollout& rollout = *stored.mutable_rollout();
  ASSIGN_OR_RETURN(const Namespace branch, LockNamespace(write, options.target));
  ASSIGN_OR_RETURN(const auto warnings, CheckCanRollOut(write, branch, options.publishes));
  RETURN_IF_ERROR(CheckCurrentRelease(branch, options.branch_release));
  rollout.set_branch_release(branch.current_release);
  rollout.mutable_warnings()->Add(warnings.begin(), warnings.end());

  ASSIGN_OR_RETURN(const v1::Branch shown, LoadBranch(write.tx(), branch));
  if (!shown.rules().empty()) {
    stored.set_has_prior_rules(true);
    rollout.add_warnings(
        "the branch has rules already: their clients stay on it, and a rollback clears them too");
  }
  return branch.name;
}

internal::v1::StoredRollout NewRollout(const Actor& starter, const StartOptions& options) {
  constexpr size_t kUidBytes = 12;
  internal::v1::StoredRollout stored;
  stored.set_uid(crypto::RandomHex(kUidBytes));
  for (const auto& [name, value] : options.parameters) stored.add_given_parameters(name);
  *stored.mutable_starter() = IdentityOf(starter);
  *stored.mutable_rollout() = options.pipeline.origin;
  stored.mutable_rollout()->set_starter(UserNamed(starter.user));
  return stored;
}

Effect EffectOf(const StartOptions& options, const ResourceName& target, std::string pinned) {
  Effect effect{Effect::Kind::kRollout, target, "start a rollout"};
  effect.detail = std::move(pinned);
  if (!target.branch.empty()) effect.branch = target;
  for (const auto& [name, value] : options.parameters) {
    absl::StrAppend(&effect.detail, "# With ", Quote(name), " as ",
                    Quote(value, limits::kDescriptionBytes), "\n");
  }
  effect.detail += options.pipeline.source.text();
  return effect;
}

}  // namespace

absl::StatusOr<v1::Rollout> CreateRollout(Write& write, const StageRegistry& registry,
                                          const StartOptions& options) {
  internal::v1::StoredRollout stored = NewRollout(write.actor(), options);
  stored.set_change_request(write.clearance().change_request);
  stored.set_emergency(write.clearance().kind == Clearance::Kind::kEmergency);
  PipelineRun run{.target = options.target};
  if (!options.target.branch.empty()) {
    ASSIGN_OR_RETURN(run.target, BindToBranch(write, options, stored));
  }
  RETURN_IF_ERROR(LockAppNumbering(write, run.target));
  ASSIGN_OR_RETURN(run.name, NameNextRollout(write, run.target));
  run.target.app = run.name.app;
  run.target.env = run.name.env;
  stored.mutable_rollout()->set_name(run.name.str());
  stored.mutable_rollout()->set_target(run.target.str());

  ASSIGN_OR_RETURN(Plan plan,
                   ReadPlan(options.pipeline.source, registry, RunInputs{run, options.parameters}));
  if (options.publishes) RETURN_IF_ERROR(CheckPromotes(plan));
  if (stored.rollout().strategy().empty() && !write.clearance().skips_strategy()) {
    RETURN_IF_ERROR(CheckKeepsToStrategy(write, run.target, plan));
  }
  if (stored.has_prior_rules()) AdoptPriorRules(plan);
  for (const PlannedStage& planned : plan.stages) {
    RETURN_IF_ERROR(Prefixed(planned.Describe(), CheckNeeds(write, *planned.stage, run)));
  }
  RETURN_IF_ERROR(CheckReferences(write, plan, run.target));
  for (const PlannedStage& planned : plan.stages) {
    RETURN_IF_ERROR(planned.stage->CheckStart(write, run));
  }
  if (!run.target.branch.empty()) {
    ASSIGN_OR_RETURN(const Namespace branch, FindNamespace(write.tx(), run.target));
    ASSIGN_OR_RETURN(const auto warnings, CheckKeylessClients(write.tx(), plan, branch));
    stored.mutable_rollout()->mutable_warnings()->Add(warnings.begin(), warnings.end());
  }
  // Read before pinning, so that a key added in between is noticed: by the change request's
  // comparison, or by AppHasGainedKeys.
  ASSIGN_OR_RETURN(const bool has_keys, CountsOnlyClientsWithKeys(write.tx(), run.target));
  ASSIGN_OR_RETURN(std::string pinned,
                   PinDependencies(write, plan, run, *stored.mutable_rollout()));

  ASSIGN_OR_RETURN(const absl::Time now, DatabaseTime(write.tx()));
  RolloutState state(std::move(stored), now);
  state.Begin(plan);
  RETURN_IF_ERROR(InsertRollout(write, run, options.pipeline.source, state, has_keys));
  write.SetAuditResource(run.name);
  write.Affects(EffectOf(options, run.target, std::move(pinned)));
  v1::Rollout rollout = state.rollout();
  *rollout.mutable_source() = options.pipeline.source;
  return rollout;
}

}  // namespace serin::admin
