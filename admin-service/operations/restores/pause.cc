#include "admin-service/operations/restores/pause.h"

#include <algorithm>

#include "admin-service/config/branches/branch_store.h"
#include "admin-service/core/conventions.h"
#include "admin-service/core/lookup.h"
#include "admin-service/policy/request_store.h"
#include "admin-service/rollout/engine/lease_store.h"
#include "admin-service/rollout/engine/rollout_store.h"
#include "common/base/macros.h"

namespace serin::admin::restores {
namespace {

absl::Status PauseRollouts(db::Transaction& tx, const EnvironmentRecord& env) {
  ASSIGN_OR_RETURN(
      const db::Rows rows,
      tx.Query("SELECT id FROM rollouts WHERE environment_id = $1 AND NOT ended ORDER BY id",
               {env.id}));
  for (const db::Row& row : rows) {
    ASSIGN_OR_RETURN(RolloutRecord record, LockRollout(tx, row.Int("id")));
    const bool was_running = record.state.Suspend("the database has been restored").ok();
    RETURN_IF_ERROR(SaveRollout(tx, record));
    if (was_running) RETURN_IF_ERROR(AddPaused(tx, env.id, record.run.name));
  }
  return absl::OkStatus();
}

absl::Status PauseRequests(db::Transaction& tx, const EnvironmentRecord& env) {
  ASSIGN_OR_RETURN(
      const db::Rows rows,
      tx.Query("SELECT id, app FROM change_requests WHERE due_time IS NOT NULL ORDER BY id", {}));
  for (const db::Row& row : rows) {
    const ResourceName name{.app = Id(row.Text("app")), .request = row.Int("id")};
    ASSIGN_OR_RETURN(const RequestRecord record, LockRequest(tx, name.str()));
    const bool is_here = std::ranges::any_of(record.targets(), [&env](const ResourceName& target) {
      return target.env.empty() || target.env == env.name.env;
    });
    if (!is_here || !(record.request().has_schedule_time() || record.awaits_revert())) continue;
    RETURN_IF_ERROR(tx.Execute("UPDATE change_requests SET due_time = 'infinity' WHERE id = $1",
                               {name.request}));
    RETURN_IF_ERROR(AddPaused(tx, env.id, name));
  }
  return absl::OkStatus();
}

// Any change to a workload wakes it again.
absl::Status PauseWorkloads(db::Transaction& tx, const EnvironmentRecord& env) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE workloads w SET wake_time = 'infinity' FROM bindings b, apps a
    WHERE b.id = w.binding_id AND a.id = b.app_id AND b.environment_id = $1 AND NOT resting
    RETURNING a.name AS app, w.name_key)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {env.id}));
  for (const db::Row& row : rows) {
    RETURN_IF_ERROR(AddPaused(
        tx, env.id,
        {.app = Id(row.Text("app")), .env = env.name.env, .workload = Id(row.Text("name_key"))}));
  }
  return absl::OkStatus();
}

// Whether the rollout's branch has rules, which is the only sign that it had not been rolled back.
absl::StatusOr<bool> HasClientsOnBranch(db::Transaction& tx, const ResourceName& rollout) {
  constexpr absl::string_view kSql = R"sql(
    SELECT FROM branches WHERE lower(rollout COLLATE "C") = $1 AND state = 'active' AND rules <> ''
      AND workload IS NULL)sql";
  return ReturnsAnyRow(tx, kSql, {rollout.key()});
}

absl::StatusOr<std::string> UnpauseRollout(Write& write, const ResourceName& name, bool kept) {
  absl::StatusOr<RolloutRecord> record = LockRollout(write.tx(), name);
  if (absl::IsNotFound(record.status())) return "";
  RETURN_IF_ERROR(record.status());
  if (record->state.rollout().status() != v1::Rollout::STATUS_PAUSED) return "";
  ASSIGN_OR_RETURN(const bool was_going_on, HasClientsOnBranch(write.tx(), name));
  if (kept && !was_going_on) {
    return Describe(name) +
           " may have ended since the backup, so it stays paused; resume it or abort it";
  }
  RETURN_IF_ERROR(record->state.Resume(UserNamed(write.actor().user), "the restore is settled"));
  RETURN_IF_ERROR(SaveRollout(write.tx(), *record));
  RETURN_IF_ERROR(WakeWithin(write.tx(), record->id, absl::ZeroDuration()));
  return "";
}

}  // namespace

absl::Status PauseAll(db::Transaction& tx, const EnvironmentRecord& env) {
  RETURN_IF_ERROR(PauseRollouts(tx, env));
  RETURN_IF_ERROR(PauseRequests(tx, env));
  return PauseWorkloads(tx, env);
}

absl::StatusOr<std::string> Unpause(Write& write, const Difference& paused, bool kept) {
  // A request that spans environments waits for the last of them.
  constexpr absl::string_view kWakeRequest = R"sql(
    UPDATE change_requests SET due_time = now() WHERE id = $1 AND due_time = 'infinity'
      AND NOT EXISTS (SELECT FROM restore_differences WHERE entry_group = $2 AND key = $3))sql";
  constexpr absl::string_view kWakeWorkload = R"sql(
    UPDATE workloads w SET wake_time = CASE WHEN $3 THEN wake_time ELSE now() END FROM bindings b
    WHERE b.id = w.binding_id AND b.name_key = $1 AND w.name_key = $2 AND wake_time = 'infinity'
    RETURNING true)sql";
  const ResourceName& name = paused.name;
  RETURN_IF_ERROR(Forget(write.tx(), paused));
  if (name.kind() == NameKind::kRollout) return UnpauseRollout(write, name, kept);
  if (name.kind() == NameKind::kChangeRequest) {
    RETURN_IF_ERROR(write.tx().Execute(kWakeRequest, {name.request, kPaused, paused.key}));
    return "";
  }
  ASSIGN_OR_RETURN(
      const db::Rows rows,
      write.tx().Query(kWakeWorkload, {name.AppEnvironment().key(), name.workload.key(), kept}));
  if (!kept || rows.empty()) return "";
  return Describe(name) +
         " may have moved on since the backup, so Serin leaves it alone until its next change";
}

absl::StatusOr<std::string> DropRolloutOf(Write& write, const Namespace& branch) {
  if (branch.rollout.empty()) return "";
  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(branch.rollout));
  ASSIGN_OR_RETURN(RolloutRecord record, LockRollout(write.tx(), name));
  RETURN_IF_ERROR(EndBranchHold(write.tx(), name));
  if (record.state.ended()) return "";
  record.state.Drop(UserNamed(write.actor().user),
                    "dropped after a restore, since its branch has moved on");
  RETURN_IF_ERROR(SaveRollout(write.tx(), record));
  return Describe(name) +
         " is canceled and not undone, since its branch has moved on since the backup";
}

}  // namespace serin::admin::restores
