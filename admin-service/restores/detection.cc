#include "admin-service/restores/detection.h"

#include <algorithm>
#include <map>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/str_split.h"
#include "absl/time/clock.h"

#include "admin-service/calls/lost_entries.h"
#include "admin-service/catalog/catalog.h"
#include "admin-service/catalog/sealing.h"
#include "admin-service/keys/key_store.h"
#include "admin-service/restores/difference_store.h"
#include "admin-service/restores/pause.h"
#include "common/changelog/decode.h"
#include "common/changelog/snapshot.h"
#include "common/program/log.h"
#include "common/secrets/key_file.h"
#include "common/status/error.h"
#include "common/status/macros.h"
#include "serin/internal/v1/change_log.pb.h"

namespace serin::admin::restores {
namespace {

using internal::v1::Snapshot;

constexpr absl::Duration kLongestWaitForReplicas = absl::Seconds(5);
// Leaves room for a replica that got further than the one that reports.
constexpr int64_t kLeap = 1000;
constexpr int64_t kHighestRevision = int64_t{1} << 52;

absl::StatusOr<EnvironmentRecord> ReportersEnvironment(db::Transaction& tx,
                                                       const std::string& text) {
  ASSIGN_OR_RETURN(const Id env, Id::Parse(IdKind::kEnvironment, text));
  return FindEnvironment(tx, {.env = env});
}

absl::StatusOr<ResourceName> NameOfEntry(const EnvironmentRecord& env,
                                         const Snapshot::Entry& entry) {
  ResourceName name = env.name;
  if (entry.group() == changelog::kAccessKeys) {
    name.app = Id(entry.key());
  } else if (entry.group() == changelog::kReleases) {
    std::vector<std::string> parts = absl::StrSplit(entry.key(), '/');
    parts.resize(3);
    name = {Id(parts[0]), name.env, Id(parts[1]), Id(parts[2])};
    return ResourceName::Parse(name.str(), {NameKind::kNamespace});
  } else if (entry.group() != changelog::kSettings &&
             entry.group() != changelog::kPublicNamespaces) {
    return Error(reasons::kInvalidField, "the entry is of an unknown group");
  }
  return ResourceName::Parse(name.str());
}

// So that whatever is written from now on outranks all that replicas and clients have seen.
absl::Status LeapPast(db::Transaction& tx, int64_t environment_id, int64_t revision) {
  constexpr absl::string_view kSql = R"sql(
    UPDATE revision_counters SET revision = $2 WHERE environment_id = $1 AND stream = 'config')sql";
  RETURN_IF_ERROR(tx.Execute(kSql, {environment_id, revision + kLeap}));
  return changelog::Append(tx, environment_id, {{changelog::kLeap, ""}}).status();
}

// Returns whether its content is wanted. One that has been settled is passed over: its key has been
// written since a replica reported as far. A higher revision alone may build on the backup.
absl::StatusOr<bool> NoteLost(db::Transaction& tx, const EnvironmentRecord& env,
                              const Snapshot::Entry& entry) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO restore_differences AS old (environment_id, entry_group, key, revision, name)
    SELECT $1, $2, $3, $4, $5 WHERE NOT EXISTS (
      SELECT FROM change_log l JOIN restore_reports r USING (environment_id)
      WHERE environment_id = $1 AND l.entry_group = $2 AND l.key = $3
        AND r.heard_revision >= $4 AND r.revision < l.revision)
    ON CONFLICT (environment_id, entry_group, key) DO UPDATE
      SET revision = $4, has_content = old.has_content AND old.revision = $4,
        content = CASE WHEN old.revision = $4 THEN old.content ELSE '' END,
        seal_key = CASE WHEN old.revision = $4 THEN old.seal_key END
      WHERE old.revision <= $4
    RETURNING has_content)sql";
  ASSIGN_OR_RETURN(const ResourceName name, NameOfEntry(env, entry));
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {env.id, entry.group(), entry.key(),
                                                        entry.revision(), name.str()}));
  return !rows.empty() && !rows.front().Bool("has_content");
}

absl::StatusOr<int64_t> CountDifferences(db::Transaction& tx, int64_t environment_id) {
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query("SELECT count(*) FROM restore_differences WHERE environment_id = $1",
                            {environment_id}));
  return rows.at(0).Int("count");
}

// A backup may hold differences that were settled after it was taken. A replica that has seen
// further than the database, and does not report them, shows that.
absl::Status ForgetSettled(db::Transaction& tx, int64_t environment_id,
                           const internal::v1::ReportComparisonRequest& report) {
  constexpr absl::string_view kSql = R"sql(
    DELETE FROM restore_differences WHERE environment_id = $1 AND entry_group <> $4
      AND (entry_group, key) NOT IN (SELECT * FROM unnest($2::text[], $3::text[])))sql";
  LogKeys lost;
  for (const Snapshot::Entry& entry : report.lost()) lost.Add(entry.group(), entry.key());
  return tx.Execute(kSql, {environment_id, lost.groups, lost.keys, kPaused});
}

absl::Status NoteMatches(db::Transaction& tx, int64_t environment_id,
                         const internal::v1::ReportComparisonRequest& report) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO restore_matches AS old SELECT $1, * FROM unnest($2::text[], $3::text[], $4::bigint[])
    ON CONFLICT (environment_id, entry_group, key) DO UPDATE SET revision = excluded.revision
      WHERE old.revision < excluded.revision)sql";
  LogKeys keys;
  std::vector<int64_t> revisions;
  for (const Snapshot::Entry& entry : report.matching()) {
    keys.Add(entry.group(), entry.key());
    revisions.push_back(entry.revision());
  }
  return tx.Execute(kSql, {environment_id, keys.groups, keys.keys, revisions});
}

// A replica that had stopped early may have what was taken back later, such as a revoked key. The
// log's entry is written again for that, so that it outranks the replica's.
absl::StatusOr<std::vector<changelog::Entry>> DropWhatWasTakenBack(db::Transaction& tx,
                                                                   int64_t environment_id) {
  constexpr absl::string_view kSql = R"sql(
    DELETE FROM restore_differences d
    USING restore_matches m LEFT JOIN change_log l USING (environment_id, entry_group, key)
    WHERE d.environment_id = $1 AND d.revision < m.revision
      AND (d.environment_id, d.entry_group, d.key) = (m.environment_id, m.entry_group, m.key)
    RETURNING d.entry_group, d.key, l.data)sql";
  ASSIGN_OR_RETURN(const db::Rows dropped, tx.Query(kSql, {environment_id}));
  std::vector<changelog::Entry> entries;
  for (const db::Row& row : dropped) {
    entries.push_back({row.Text("entry_group"), row.Text("key"),
                       row.IsNull("data") ? std::nullopt : std::optional(row.Bytes("data"))});
  }
  if (!entries.empty()) RETURN_IF_ERROR(changelog::Append(tx, environment_id, entries).status());
  return entries;
}

// So that a replica which knows no more than this one follows whatever is written from now on.
absl::Status NoteHeard(db::Transaction& tx, int64_t environment_id,
                       const internal::v1::ReportComparisonRequest& report) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO restore_reports
    SELECT $1, $2, revision FROM revision_counters WHERE environment_id = $1 AND stream = 'config'
    ON CONFLICT DO NOTHING)sql";
  int64_t heard = 0;
  for (const auto* entries : {&report.lost(), &report.matching()}) {
    for (const Snapshot::Entry& entry : *entries) heard = std::max(heard, entry.revision());
  }
  return heard == 0 ? absl::OkStatus() : tx.Execute(kSql, {environment_id, heard});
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

// Checks that a namespace's entry comes with all that it refers to, and returns its name as
// spelled.
absl::StatusOr<ResourceName> CheckNamespace(const ResourceName& name, const Snapshot& content) {
  const changelog::Entry entry = changelog::FromSnapshot(content.entries(0));
  if (!entry.data) return name;
  RETURN_IF_ERROR(changelog::DecodeReleases(changelog::ReleasesIn(content), {entry}).status());
  ASSIGN_OR_RETURN(const auto served, changelog::DataOf<internal::v1::ServedNamespace>(entry));
  ASSIGN_OR_RETURN(ResourceName spelled, ResourceName::Parse(served.name()));
  if (spelled != name) return Error(reasons::kInvalidField, "the entry is of another namespace");
  return spelled;
}

absl::StatusOr<ResourceName> CheckContent(db::Transaction& tx, const EnvironmentRecord& env,
                                          const Snapshot& content) {
  ASSIGN_OR_RETURN(ResourceName name, NameOfEntry(env, content.entries(0)));
  const changelog::Entry entry = changelog::FromSnapshot(content.entries(0));
  if (entry.group == changelog::kReleases) return CheckNamespace(name, content);
  if (entry.group == changelog::kAccessKeys) {
    ASSIGN_OR_RETURN(const auto listed, changelog::DataOf<internal::v1::AccessKeys>(entry));
    const auto has_secret = [&content](const auto& key) {
      return content.access_keys().contains(key.id());
    };
    if (!std::ranges::all_of(listed.keys(), has_secret)) return changelog::Damaged(entry);
  }
  if (entry.group != changelog::kPublicNamespaces) return name;
  if (!entry.data) {
    const auto definition = FindPublicDefinition(tx, Id(entry.key));
    return definition.ok() ? definition->name : name;
  }
  ASSIGN_OR_RETURN(const Id owner, changelog::DecodePublicOwner(entry));
  return ResourceName::Parse(ResourceName{.app = owner, .ns = Id(entry.key)}.str(),
                             {NameKind::kNamespaceDefinition});
}

// A key may have been revoked before the replicas that still take it were heard.
absl::Status EnforceRevocations(db::Transaction& tx, const ResourceName& name,
                                const Snapshot& content) {
  const absl::StatusOr<KeyRing> ring = KeyRing::Find(tx, name);
  if (absl::IsNotFound(ring.status())) return absl::OkStatus();
  RETURN_IF_ERROR(ring.status());
  for (const auto& [id, secret] : content.access_keys()) {
    ASSIGN_OR_RETURN(const bool was_revoked, ring->WasRevoked(tx, Id(id)));
    if (!was_revoked) continue;
    Write keeping(tx, {}, "restore.keep", name.str());
    keeping.SettleRestore();
    RETURN_IF_ERROR(Catalog::Lock(keeping).status());
    RETURN_IF_ERROR(ring->KeepLost(keeping));
    return keeping.Finish("{}").status();
  }
  return absl::OkStatus();
}

// Several replicas may hand over the same releases at once.
absl::StatusOr<Snapshot> WithEarlierParts(Snapshot content, const db::Row& row) {
  if (row.IsNull("seal_key")) return content;
  ASSIGN_OR_RETURN(const std::string bytes,
                   secrets::Unseal(row, "content", content.entries(0).key()));
  Snapshot earlier;
  if (!earlier.ParseFromString(bytes)) return content;
  for (Snapshot::Release& release : *earlier.mutable_releases()) {
    if (std::ranges::count(content.releases(), release.uid(), &Snapshot::Release::uid) == 0)
      *content.add_releases() = std::move(release);
  }
  return content;
}

}  // namespace

absl::StatusOr<internal::v1::ReportComparisonResponse> RecordComparison(
    Upkeep& upkeep, const internal::v1::ReportComparisonRequest& report) {
  // This also makes the reports of an environment take turns.
  constexpr absl::string_view kHear = R"sql(
    WITH head AS (
      UPDATE revision_counters SET checked_epoch = CASE WHEN $3 THEN $2 ELSE checked_epoch END
      WHERE environment_id = $1 AND stream = 'config' AND $2 = database_epoch()
      RETURNING revision)
    INSERT INTO epochs (environment_id, epoch, start_revision) SELECT $1, $2, revision FROM head
    ON CONFLICT (environment_id, epoch) DO UPDATE SET epoch = $2
    RETURNING (SELECT revision FROM head), loss_revision IS NULL AS is_first)sql";
  db::Transaction& tx = upkeep.tx();
  if (report.revision() > kHighestRevision)
    return Error(reasons::kInvalidField, "the revision is too high");
  ASSIGN_OR_RETURN(const EnvironmentRecord env, ReportersEnvironment(tx, report.environment()));
  ASSIGN_OR_RETURN(const db::Rows head,
                   tx.Query(kHear, {env.id, report.epoch(), report.is_witness()}));
  if (head.empty())
    return absl::AbortedError("the replica has compared itself with another database than this");
  const bool is_first = head.front().Bool("is_first");
  if (report.revision() > head.front().Int("revision")) {
    if (is_first) RETURN_IF_ERROR(ForgetSettled(tx, env.id, report));
    RETURN_IF_ERROR(LeapPast(tx, env.id, report.revision()));
  }

  ASSIGN_OR_RETURN(const int64_t before, CountDifferences(tx, env.id));
  std::map<std::pair<std::string, std::string>, int> wanted;
  for (int i = 0; i < report.lost_size(); ++i) {
    const Snapshot::Entry& entry = report.lost(i);
    ASSIGN_OR_RETURN(const bool is_wanted, NoteLost(tx, env, entry));
    if (is_wanted) wanted[{entry.group(), entry.key()}] = i;
  }
  RETURN_IF_ERROR(NoteHeard(tx, env.id, report));
  RETURN_IF_ERROR(NoteMatches(tx, env.id, report));
  ASSIGN_OR_RETURN(const auto dropped, DropWhatWasTakenBack(tx, env.id));
  for (const changelog::Entry& entry : dropped) wanted.erase({entry.group, entry.key});

  if (!wanted.empty()) RETURN_IF_ERROR(NoteLoss(tx, env.id, report.lost_since()));

  internal::v1::ReportComparisonResponse response;
  for (const auto& [key, index] : wanted) response.add_wanted(index);
  if ((is_first || before == 0) && !wanted.empty())
    RETURN_IF_ERROR(BeginRestore(tx, env, response.wanted_size()));
  return response;
}

absl::StatusOr<google::protobuf::Empty> StoreLostEntry(
    Upkeep& upkeep, const internal::v1::ReturnLostEntryRequest& request) {
  constexpr absl::string_view kLockParts = R"sql(
    SELECT content, seal_key FROM restore_differences
    WHERE environment_id = $1 AND entry_group = $2 AND key = $3 AND revision = $4 AND NOT has_content
    FOR UPDATE)sql";
  constexpr absl::string_view kSave = R"sql(
    UPDATE restore_differences SET has_content = $4, content = $5, seal_key = $6, name = $7
    WHERE environment_id = $1 AND entry_group = $2 AND key = $3)sql";
  db::Transaction& tx = upkeep.tx();
  ASSIGN_OR_RETURN(const EnvironmentRecord env, ReportersEnvironment(tx, request.environment()));
  if (request.content().entries_size() != 1) return Error(reasons::kInvalidField, "give one entry");
  const Snapshot::Entry& entry = request.content().entries(0);
  ASSIGN_OR_RETURN(ResourceName name, NameOfEntry(env, entry));
  ASSIGN_OR_RETURN(const std::string key_id, HoldSealingKey(tx));
  ASSIGN_OR_RETURN(const db::Rows wanted,
                   tx.Query(kLockParts, {env.id, entry.group(), entry.key(), entry.revision()}));
  if (wanted.empty()) return google::protobuf::Empty();
  ASSIGN_OR_RETURN(const Snapshot content, WithEarlierParts(request.content(), wanted.front()));
  if (!request.more_follows()) {
    ASSIGN_OR_RETURN(name, CheckContent(tx, env, content));
  }
  ASSIGN_OR_RETURN(const std::string sealed,
                   secrets::Seal(key_id, entry.key(), content.SerializeAsString()));
  RETURN_IF_ERROR(tx.Execute(kSave, {env.id, entry.group(), entry.key(), !request.more_follows(),
                                     db::Bytes{sealed}, key_id, name.str()}));
  if (entry.group() == changelog::kAccessKeys)
    RETURN_IF_ERROR(EnforceRevocations(tx, name, content));
  return google::protobuf::Empty();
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
    since_ = absl::Now();
  return tx.Execute(kGiveUp, {epoch_, absl::Now() > since_ + kLongestWaitForReplicas});
}

}  // namespace serin::admin::restores
