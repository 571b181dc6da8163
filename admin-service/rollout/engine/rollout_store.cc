#include "admin-service/rollout/engine/rollout_store.h"

#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"

#include "admin-service/config/branches/branch_store.h"
#include "admin-service/config/catalog/records.h"
#include "admin-service/config/releases/announce.h"
#include "admin-service/core/lookup.h"
#include "admin-service/core/workers.h"
#include "admin-service/rollout/engine/keyless_clients.h"
#include "admin-service/rollout/engine/webhook_events.h"
#include "common/base/error.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

constexpr absl::string_view kSelectRolloutByName = R"sql(
  SELECT r.id, r.state FROM rollouts r
  JOIN apps a ON a.id = r.app_id JOIN environments e ON e.id = r.environment_id
  WHERE a.name_key = $1 AND e.name_key = $2 AND r.number = $3 )sql";

absl::StatusOr<RolloutRecord> RolloutIn(const db::Row& row, absl::Time now) {
  ASSIGN_OR_RETURN(auto stored, row.Parse<internal::v1::StoredRollout>("state"));
  PipelineRun run;
  ASSIGN_OR_RETURN(run.name, ResourceName::Parse(stored.rollout().name()));
  ASSIGN_OR_RETURN(run.target, ResourceName::Parse(stored.rollout().target()));
  run.owns_branch = stored.rollout().owns_branch();
  return RolloutRecord{row.Int("id"), std::move(run), RolloutState(std::move(stored), now)};
}

// The time is asked for after the lock has been had, so it never runs backwards in one rollout.
absl::StatusOr<RolloutRecord> RolloutNowIn(db::Transaction& tx, const db::Row& row) {
  ASSIGN_OR_RETURN(const absl::Time now, DatabaseTime(tx));
  return RolloutIn(row, now);
}

absl::StatusOr<RolloutRecord> SelectRollout(db::Transaction& tx, const ResourceName& name,
                                            absl::string_view locking) {
  ASSIGN_OR_RETURN(const db::Row row, FindRow(tx, name, absl::StrCat(kSelectRolloutByName, locking),
                                              {name.app.key(), name.env.key(), name.rollout}));
  return RolloutNowIn(tx, row);
}

absl::Status InsertEvents(db::Transaction& tx, int64_t id, const RolloutState& state) {
  if (state.events().empty()) return absl::OkStatus();
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO rollout_events
    SELECT $1, place + (SELECT coalesce(max(number), 0) FROM rollout_events WHERE rollout_id = $1),
      event
    FROM unnest($2::bytea[]) WITH ORDINALITY AS added (event, place))sql";
  std::vector<db::Param> events;
  for (const v1::RolloutEvent& event : state.events()) {
    events.emplace_back(db::Bytes{event.SerializeAsString()});
  }
  RETURN_IF_ERROR(tx.Execute(kSql, {id, events}));
  return EmitWebhookEvents(tx, state);
}

// `rows` are rollouts that have not ended.
absl::Status RefuseIfAny(const db::Rows& rows) {
  if (rows.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const RolloutRecord record, RolloutIn(rows.front(), absl::UnixEpoch()));
  return RolloutInProgress(record.run.target.target(), record.run.name.str());
}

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

// A rollout's hold on its branch keeps other writers out. Config replicas are told of it, since it
// narrows whom the branch's rules pick. `branch` is locked.
absl::Status BeginHold(Write& write, const Namespace& branch, const PipelineRun& run) {
  RETURN_IF_ERROR(HoldBranch(write, branch, run.name));
  ASSIGN_OR_RETURN(const bool narrows, HoldNarrowsRules(write.tx(), run));
  return narrows ? Announce(write, branch).status() : absl::OkStatus();
}

// Its change lives on in the parent's draft.
absl::Status AbandonOwnBranch(db::Transaction& tx, const RolloutRecord& record) {
  const PipelineRun& run = record.run;
  const absl::StatusOr<Namespace> found = FindNamespace(tx, run.target);
  if (absl::IsNotFound(found.status())) return absl::OkStatus();
  RETURN_IF_ERROR(found.status());
  if (found->ended || found->rollout != run.name.str()) return absl::OkStatus();
  Write write(tx, StarterOf(record), "rollout.ended", run.target.str());
  write.MarkAsUndo();
  ASSIGN_OR_RETURN(const Namespace branch, LockNamespace(write, run.target));
  RETURN_IF_ERROR(EndBranch(write, branch, v1::Branch::STATE_ABANDONED));
  RETURN_IF_ERROR(Announce(write, branch).status());
  return write.Finish(absl::StrCat(R"({"rollout":")", run.name.str(), R"("})")).status();
}

// Does nothing if the rollout holds no branch.
absl::Status EndHold(db::Transaction& tx, const RolloutRecord& record) {
  const PipelineRun& run = record.run;
  ASSIGN_OR_RETURN(const bool narrows, HoldNarrowsRules(tx, run));
  if (!narrows) return EndBranchHold(tx, run.name);

  Write write(tx, StarterOf(record), "rollout.ended", run.target.str());
  write.set_clearance({Clearance::Kind::kUnderWay});
  ASSIGN_OR_RETURN(const Namespace branch, LockNamespace(write, run.target));
  RETURN_IF_ERROR(EndBranchHold(tx, run.name));
  write.Affects({Effect::Kind::kWidening, branch.name, "apply its rules to every client"});
  RETURN_IF_ERROR(Announce(write, branch).status());
  return write.Finish(absl::StrCat(R"({"rollout":")", run.name.str(), R"("})")).status();
}

}  // namespace

Actor StarterOf(const RolloutRecord& record) {
  Actor starter = ActorOf(record.state.stored().starter());
  starter.rollout = record.run.name.str();
  return starter;
}

absl::StatusOr<RolloutRecord> FindRollout(db::Transaction& tx, const ResourceName& name) {
  return SelectRollout(tx, name, "");
}

absl::StatusOr<RolloutRecord> LockRollout(db::Transaction& tx, const ResourceName& name) {
  return SelectRollout(tx, name, "FOR NO KEY UPDATE OF r");
}

absl::StatusOr<RolloutRecord> LockRollout(db::Transaction& tx, int64_t id) {
  ASSIGN_OR_RETURN(
      const db::Rows rows,
      tx.Query("SELECT id, state FROM rollouts WHERE id = $1 FOR NO KEY UPDATE", {id}));
  if (rows.empty()) return Error(reasons::kNotFound, "the rollout has gone with its app");
  return RolloutNowIn(tx, rows.front());
}

absl::StatusOr<v1::PipelineText> LoadSource(db::Transaction& tx, int64_t id) {
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query("SELECT source FROM rollouts WHERE id = $1", {id}));
  if (rows.empty()) return absl::DataLossError("a rollout's pipeline is missing");
  return rows.front().Parse<v1::PipelineText>("source");
}

absl::StatusOr<ResourceName> NameNextRollout(Write& write, const ResourceName& target) {
  constexpr absl::string_view kActive =
      "SELECT id, state FROM rollouts WHERE scope_key = $1 AND branch_key = $2 AND NOT ended";
  constexpr absl::string_view kLast =
      "SELECT max(number) FROM rollouts WHERE app_id = $1 AND environment_id = $2";
  db::Transaction& tx = write.tx();
  ASSIGN_OR_RETURN(const db::Rows active,
                   tx.Query(kActive, {target.Namespace().key(), target.branch.key()}));
  RETURN_IF_ERROR(RefuseIfAny(active));
  ASSIGN_OR_RETURN(const AppRecord app, FindApp(tx, target));
  ASSIGN_OR_RETURN(const EnvironmentRecord env, FindEnvironment(tx, target));
  ASSIGN_OR_RETURN(const int64_t last, QueryInt(tx, "max", kLast, {app.id, env.id}));
  return ResourceName{.app = app.name.app, .env = env.name.env, .rollout = last + 1};
}

absl::Status InsertRollout(Write& write, const PipelineRun& run, const v1::PipelineText& source,
                           const RolloutState& state, bool app_has_keys) {
  constexpr absl::string_view kSql = R"sql(
    WITH added AS (
      INSERT INTO rollouts (app_id, environment_id, number, scope_key, branch_key, unnamed_branch,
                            source, state, app_had_keys)
      SELECT a.id, e.id, $3, $4, $5, $6, $7, $8, $9 FROM apps a, environments e
      WHERE a.name_key = $1 AND e.name_key = $2 RETURNING id
    )
    INSERT INTO rollout_leases (rollout_id) SELECT id FROM added RETURNING rollout_id)sql";
  RETURN_IF_ERROR(WakeWorkers(write.tx(), kRolloutQueue));
  bool unnamed = false;
  if (!run.target.branch.empty()) {
    ASSIGN_OR_RETURN(const Namespace branch, FindNamespace(write.tx(), run.target));
    RETURN_IF_ERROR(BeginHold(write, branch, run));
    ASSIGN_OR_RETURN(const v1::Branch held, LoadBranch(write.tx(), branch));
    unnamed = held.unnamed();
  }
  ASSIGN_OR_RETURN(const db::Row row,
                   FindRow(write.tx(), run.name, kSql,
                           {run.name.app.key(), run.name.env.key(), run.name.rollout,
                            run.target.Namespace().key(), run.target.branch.key(), unnamed,
                            db::Bytes{source.SerializeAsString()},
                            db::Bytes{state.stored().SerializeAsString()}, app_has_keys}));
  return InsertEvents(write.tx(), row.Int("rollout_id"), state);
}

absl::StatusOr<bool> AppHasGainedKeys(db::Transaction& tx, const RolloutRecord& record) {
  // A promoted branch is past judging, and a canary's pods count with or without a key.
  constexpr absl::string_view kSql = R"sql(
    SELECT true FROM rollouts r, branches b
    WHERE r.id = $1 AND NOT r.app_had_keys AND b.rollout = $2 AND b.state = 'active'
      AND b.workload IS NULL)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {record.id, record.run.name.str()}));
  if (rows.empty()) return false;
  return CountsOnlyClientsWithKeys(tx, record.run.target);
}

absl::Status SaveRollout(db::Transaction& tx, const RolloutRecord& record) {
  constexpr absl::string_view kSql =
      "UPDATE rollouts SET state = $2, ended = $3 WHERE id = $1 AND state <> $2";
  const RolloutState& state = record.state;
  RETURN_IF_ERROR(
      tx.Execute(kSql, {record.id, db::Bytes{state.stored().SerializeAsString()}, state.ended()}));
  RETURN_IF_ERROR(InsertEvents(tx, record.id, state));
  if (!state.ended()) return absl::OkStatus();
  if (record.run.owns_branch) RETURN_IF_ERROR(AbandonOwnBranch(tx, record));
  RETURN_IF_ERROR(EndHold(tx, record));
  if (state.is_in_last_watch()) return absl::OkStatus();
  return tx.Execute("DELETE FROM rollout_leases WHERE rollout_id = $1", {record.id});
}

absl::StatusOr<std::string> ListRolloutPage(db::Transaction& tx, const ResourceName& parent,
                                            const v1::ListRolloutsRequest& request,
                                            AddToPage<const PipelineRun&, const v1::Rollout&> add) {
  constexpr absl::string_view kSql = R"sql(
    SELECT id, id AS cursor, state FROM rollouts
    WHERE app_id = $3 AND starts_with(scope_key || '/', $4 || '/')
      AND ($5 IN ('', branch_key) OR $6 AND unnamed_branch) AND NOT ($7 AND ended)
      AND id < coalesce(nullif($1, '')::bigint, 9223372036854775807)
    ORDER BY cursor DESC LIMIT $2)sql";
  ASSIGN_OR_RETURN(const AppRecord app, FindApp(tx, parent));
  if (!parent.env.empty()) RETURN_IF_ERROR(FindEnvironment(tx, parent).status());
  const auto offer = [&add](const db::Row& row) -> absl::StatusOr<bool> {
    ASSIGN_OR_RETURN(const RolloutRecord record, RolloutIn(row, absl::UnixEpoch()));
    return add(record.run, record.state.rollout());
  };
  return ListPage(tx, request, kSql,
                  {app.id, parent.Namespace().key(), parent.branch.key(),
                   parent.branch == GrayBranch(), request.active_only()},
                  offer);
}

absl::StatusOr<v1::ListRolloutEventsResponse> ListEventPage(
    db::Transaction& tx, int64_t id, const v1::ListRolloutEventsRequest& request) {
  constexpr absl::string_view kSql = R"sql(
    SELECT number AS cursor, event FROM rollout_events
    WHERE rollout_id = $3 AND number > greatest($4, ('0' || $1)::bigint)
    ORDER BY cursor LIMIT $2)sql";
  const auto event_in = [](const db::Row& row) -> absl::StatusOr<v1::RolloutEvent> {
    ASSIGN_OR_RETURN(v1::RolloutEvent event, row.Parse<v1::RolloutEvent>("event"));
    event.set_number(row.Int("cursor"));
    return event;
  };
  return ListEveryRow(tx, request, kSql, {id, request.after()},
                      &v1::ListRolloutEventsResponse::mutable_events, event_in);
}

absl::Status GuardRollouts(Write& write, const std::vector<ResourceName>& namespaces) {
  constexpr absl::string_view kSql =
      "SELECT id, state FROM rollouts WHERE NOT ended AND scope_key = ANY($1) LIMIT 1";
  std::vector<std::string> scopes;
  for (const ResourceName& name : namespaces) {
    scopes.push_back(name.key());
    scopes.push_back(name.AppEnvironment().key());
  }
  ASSIGN_OR_RETURN(const db::Rows rows, write.tx().Query(kSql, {scopes}));
  return RefuseIfAny(rows);
}

}  // namespace serin::admin
