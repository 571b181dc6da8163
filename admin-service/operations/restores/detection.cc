#include "admin-service/operations/restores/detection.h"

#include <algorithm>
#include <map>

#include "admin-service/core/lookup.h"
#include "admin-service/core/lost_entries.h"
#include "admin-service/operations/restores/pause.h"
#include "admin-service/operations/restores/returned_entries.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/runtime/log.h"
#include "common/changelog/history.h"

namespace serin::admin::restores {
namespace {

using changelog::GroupAndKey;
using changelog::History;
using changelog::Version;
using internal::v1::Snapshot;

constexpr absl::Duration kLongestWaitForReplicas = absl::Seconds(5);
// Leaves room for a replica that got further than the one that reports.
constexpr int64_t kLeap = 1000;
constexpr int64_t kHighestRevision = int64_t{1} << 52;

// A lost entry that waits for a decision.
struct Pending {
  Version version;
  bool has_content = false;
};

// What a replica's report means for what is pending.
struct Findings {
  // Indexes into the report's lost entries: those newer than any reported before, and those whose
  // content is wanted.
  std::vector<int> newly_lost;
  std::vector<int> wanted;
  // Some replica has seen these changed again, to what the database has. One may be a revoked key.
  std::vector<GroupAndKey> taken_back;
  // An entry of one lost history is pending, and the replica has that of another. Its report is not
  // recorded, so it does not follow the decision, and reports again afterwards.
  bool must_wait = false;
};

// Moves the counter far ahead, so that later writes outrank all that replicas and clients have
// seen.
absl::Status LeapPast(db::Transaction& tx, int64_t environment_id, int64_t revision) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE revision_counters SET revision = $2 WHERE environment_id = $1 AND stream = 'config')sql";
  RETURN_IF_ERROR(tx.Execute(kSql, {environment_id, revision + kLeap}));
  return changelog::Append(tx, environment_id, {{changelog::kLeap, ""}}).status();
}

absl::StatusOr<std::map<GroupAndKey, Pending>> ReadPending(db::Transaction& tx,
                                                           int64_t environment_id) {
  constexpr absl::string_view kSql = R"sql(
    SELECT entry_group, key, epoch, revision, has_content FROM restore_differences
    WHERE environment_id = $1 AND entry_group <> $2)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {environment_id, kPaused}));
  std::map<GroupAndKey, Pending> pending;
  for (const db::Row& row : rows) {
    pending[{row.Text("entry_group"), row.Text("key")}] = {{row.Text("epoch"), row.Int("revision")},
                                                           row.Bool("has_content")};
  }
  return pending;
}

// `reported` is what has been reported before, and `logged` what the database has not lost.
Findings ClassifyReport(const internal::v1::ReportComparisonRequest& report,
                        std::map<GroupAndKey, Pending> pending, const History& reported,
                        const History& logged) {
  const History seen(report.seen());
  Findings findings;
  for (int i = 0; i < report.lost_size(); ++i) {
    const Snapshot::Entry& entry = report.lost(i);
    const Version version{entry.epoch(), entry.revision()};
    const auto known = pending.extract({entry.group(), entry.key()});
    if (known && known.mapped().version == version) {
      if (!known.mapped().has_content) findings.wanted.push_back(i);
    } else if (reported.Includes(version)) {
      if (!known) findings.taken_back.emplace_back(entry.group(), entry.key());
    } else if (known && !seen.Includes(known.mapped().version)) {
      return {.must_wait = true};
    } else {
      findings.newly_lost.push_back(i);
      findings.wanted.push_back(i);
    }
  }
  for (const auto& [key, unclaimed] : pending) {
    if (seen.Includes(unclaimed.version) && !logged.Includes(unclaimed.version))
      findings.taken_back.push_back(key);
  }
  return findings;
}

absl::Status NoteLost(db::Transaction& tx, const EnvironmentRecord& env,
                      const Snapshot::Entry& entry) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO restore_differences (environment_id, entry_group, key, epoch, revision, name)
    VALUES ($1, $2, $3, $4, $5, $6)
    ON CONFLICT (environment_id, entry_group, key) DO UPDATE
      SET epoch = $4, revision = $5, has_content = false, content = '', seal_key = NULL)sql";
  ASSIGN_OR_RETURN(const ResourceName name, NameOfEntry(env, entry));
  return tx.Execute(
      kSql, {env.id, entry.group(), entry.key(), entry.epoch(), entry.revision(), name.str()});
}

// Records how far the replica has seen, so that any replica which knows no more follows whatever is
// written from now on.
absl::Status SaveReportedHistory(db::Transaction& tx, int64_t environment_id, const History& seen,
                                 const History& logged) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO restore_reports SELECT $1, ends.*, c.revision
    FROM unnest($2::text[], $3::bigint[]) ends, revision_counters c
    WHERE c.environment_id = $1 AND c.stream = 'config'
    ON CONFLICT DO NOTHING)sql";
  std::vector<std::string> epochs;
  std::vector<int64_t> revisions;
  for (const auto& [epoch, revision] : seen.ends()) {
    if (logged.Includes(Version{epoch, revision})) continue;
    epochs.push_back(epoch);
    revisions.push_back(revision);
  }
  return epochs.empty() ? absl::OkStatus() : tx.Execute(kSql, {environment_id, epochs, revisions});
}

// Writes the log's entries for these keys again, so that replicas give up their own.
absl::Status AppendAgain(db::Transaction& tx, int64_t environment_id,
                         const std::vector<GroupAndKey>& keys) {
  constexpr absl::string_view kSql = R"sql(
    SELECT entry_group, key, data FROM unnest($2::text[], $3::text[]) wanted (entry_group, key)
    LEFT JOIN (SELECT * FROM change_log WHERE environment_id = $1) l USING (entry_group, key))sql";
  if (keys.empty()) return absl::OkStatus();
  LogKeys listed{environment_id};
  for (const auto& [group, key] : keys) listed.Add(group, key);
  RETURN_IF_ERROR(ForgetLost(tx, listed));
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(kSql, {environment_id, listed.groups, listed.keys}));
  std::vector<changelog::Entry> entries;
  for (const db::Row& row : rows) {
    entries.push_back({row.Text("entry_group"), row.Text("key"),
                       row.IsNull("data") ? std::nullopt : std::optional(row.Bytes("data"))});
  }
  return changelog::Append(tx, environment_id, entries).status();
}

// Marks the epochs from `since` on as lacking something.
absl::Status NoteLoss(db::Transaction& tx, int64_t environment_id, const std::string& since) {
  constexpr absl::string_view kSql = R"sql(
    WITH fork AS (
      SELECT * FROM epochs WHERE environment_id = $1 AND epoch IN ($2, database_epoch()) ORDER BY id LIMIT 1)
    UPDATE epochs e SET loss_revision = coalesce(fork.loss_revision, c.revision)
    FROM fork, revision_counters c
    WHERE e.environment_id = $1 AND e.id >= fork.id AND e.loss_revision IS NULL
      AND c.environment_id = $1 AND c.stream = 'config')sql";
  return tx.Execute(kSql, {environment_id, since});
}

absl::Status BeginRestore(db::Transaction& tx, const EnvironmentRecord& env, int64_t lost) {
  const std::string message =
      absl::StrCat("the database has lost ", lost, " entries that config replicas of ",
                   env.name.env.str(), " serve");
  LOG(ERROR) << message << "; see `serin restore status`";
  RETURN_IF_ERROR(PauseAll(tx, env));
  return AppendToAudit(
      tx, {}, {.method = "restore.detected", .resource = env.name.str(), .message = message}, "{}");
}

}  // namespace

absl::StatusOr<internal::v1::ReportComparisonResponse> RecordComparison(
    InternalWrite& write, const internal::v1::ReportComparisonRequest& report) {
  // This also makes the reports of an environment take turns.
  constexpr absl::string_view kHear = R"sql(
    WITH head AS (
      UPDATE revision_counters SET checked_epoch = CASE WHEN $3 THEN $2 ELSE checked_epoch END
      WHERE environment_id = $1 AND stream = 'config' AND $2 = database_epoch()
      RETURNING revision)
    INSERT INTO epochs (environment_id, epoch, start_revision) SELECT $1, $2, revision FROM head
    ON CONFLICT (environment_id, epoch) DO UPDATE SET epoch = $2
    RETURNING (SELECT revision FROM head), loss_revision IS NULL AS is_first)sql";
  constexpr absl::string_view kCountDifferences =
      "SELECT count(*) FROM restore_differences WHERE environment_id = $1";
  db::Transaction& tx = write.tx();
  if (report.revision() > kHighestRevision)
    return Error(reasons::kInvalidField, "the revision is too high");
  ASSIGN_OR_RETURN(const EnvironmentRecord env, ReportersEnvironment(tx, report.environment()));
  for (const Snapshot::Entry& entry : report.lost())
    RETURN_IF_ERROR(NameOfEntry(env, entry).status());
  ASSIGN_OR_RETURN(const db::Rows head,
                   tx.Query(kHear, {env.id, report.epoch(), report.is_witness()}));
  if (head.empty())
    return absl::AbortedError("the replica has compared itself with another database than this");
  const int64_t revision = head.front().Int("revision");
  ASSIGN_OR_RETURN(const changelog::Lineage lineage,
                   changelog::ReadLineage(tx, {env.id, revision, report.epoch()}));
  ASSIGN_OR_RETURN(const auto earlier, changelog::ReadRestoreReports(tx, env.id));
  ASSIGN_OR_RETURN(auto pending, ReadPending(tx, env.id));
  const Findings findings = ClassifyReport(report, std::move(pending),
                                           changelog::ReportedHistory(earlier), lineage.history);

  internal::v1::ReportComparisonResponse response;
  // The leap also tells the other replicas that there is something to decide.
  if (report.revision() > revision || !findings.newly_lost.empty())
    RETURN_IF_ERROR(LeapPast(tx, env.id, std::max(report.revision(), revision)));
  if (findings.must_wait) return response;
  RETURN_IF_ERROR(SaveReportedHistory(tx, env.id, History(report.seen()), lineage.history));
  RETURN_IF_ERROR(AppendAgain(tx, env.id, findings.taken_back));
  if (findings.wanted.empty()) return response;

  ASSIGN_OR_RETURN(const int64_t before, QueryInt(tx, "count", kCountDifferences, {env.id}));
  for (const int i : findings.newly_lost) RETURN_IF_ERROR(NoteLost(tx, env, report.lost(i)));
  RETURN_IF_ERROR(NoteLoss(tx, env.id, report.lost_since()));
  response.mutable_wanted()->Add(findings.wanted.begin(), findings.wanted.end());
  if (head.front().Bool("is_first") || before == 0)
    RETURN_IF_ERROR(BeginRestore(tx, env, response.wanted_size()));
  return response;
}

absl::Status EpochTimer::operator()(db::Transaction& tx) {
  // A replica that has left in good order is expected back only if the database is a copy.
  constexpr absl::string_view kGiveUp = R"sql(
    WITH given_up AS (
      UPDATE revision_counters c SET checked_epoch = $1
      WHERE stream = 'config' AND checked_epoch <> $1 AND ($2 OR NOT EXISTS (
        SELECT FROM config_replicas r WHERE r.environment_id = c.environment_id
          AND (NOT has_left OR split_part(checked_epoch, ' ', 1) <> split_part($1, ' ', 1))))
      RETURNING environment_id, revision)
    INSERT INTO epochs (environment_id, epoch, start_revision)
    SELECT environment_id, $1, revision FROM given_up ON CONFLICT DO NOTHING)sql";
  ASSIGN_OR_RETURN(
      const db::Rows unchecked,
      tx.Query("SELECT database_epoch() AS epoch FROM unchecked_environments LIMIT 1", {}));
  if (unchecked.empty()) return absl::OkStatus();
  if (std::exchange(epoch_, unchecked.front().Text("epoch")) != unchecked.front().Text("epoch"))
    since_ = clock_.Now();
  return tx.Execute(kGiveUp, {epoch_, clock_.Now() > since_ + kLongestWaitForReplicas});
}

}  // namespace serin::admin::restores
