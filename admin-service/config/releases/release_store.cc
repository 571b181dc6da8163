#include "admin-service/config/releases/release_store.h"

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"

#include "admin-service/config/drafts/hidden_values.h"
#include "admin-service/core/lookup.h"
#include "admin-service/core/paging.h"
#include "common/base/error.h"
#include "common/base/to_vector.h"
#include "common/changelog/release_reader.h"

namespace serin::admin {
namespace {

constexpr absl::string_view kReleaseColumns =
    " number, uid, kind, message, author, source, undo_to, undoable, batch, change_request, "
    "create_time, id, on_behalf_of ";
constexpr absl::string_view kKindPrefix = "KIND_";

ReleaseRecord ReleaseIn(const Namespace& ns, const db::Row& row) {
  ReleaseRecord record{
      .uid = row.Text("uid"), .undo_to = row.Int("undo_to"), .undoable = row.Bool("undoable")};
  v1::Release& release = record.release;
  release.set_number(row.Int("number"));
  release.set_name(ns.name.WithRelease(release.number()).str());
  v1::Release::Kind kind = v1::Release::KIND_UNSPECIFIED;
  v1::Release::Kind_Parse(absl::StrCat(kKindPrefix, absl::AsciiStrToUpper(row.Text("kind"))),
                          &kind);
  release.set_kind(kind);
  release.set_message(row.Text("message"));
  release.set_author(UserNamed(row.Text("author")));
  release.set_id(row.Int("id"));
  release.set_on_behalf_of(row.Text("on_behalf_of"));
  release.set_source(row.Text("source"));
  release.set_batch(row.Text("batch"));
  release.set_change_request(row.Text("change_request"));
  *release.mutable_create_time() = ToTimestamp(row.Time("create_time"));
  return record;
}

}  // namespace

absl::StatusOr<ReleaseRecord> FindRelease(db::Transaction& tx, const Namespace& ns,
                                          int64_t number) {
  const std::string sql = absl::StrCat("SELECT", kReleaseColumns,
                                       "FROM releases WHERE namespace_id = $1 AND number = $2");
  ASSIGN_OR_RETURN(const db::Row row,
                   FindRow(tx, ns.name.WithRelease(number), sql, {ns.id, number}));
  return ReleaseIn(ns, row);
}

void AddEntries(Format format, const Content& content, v1::Release& release) {
  for (const Entry& entry : content) {
    v1::Release::Entry& out = *release.add_entries();
    out.set_key(entry.key);
    out.set_value(Masked(format, entry));
    out.set_secret(entry.secret);
    out.set_deleted(!entry.value);
  }
}

absl::StatusOr<ResourceName> NameOfRelease(db::Transaction& tx, const Id& env, int64_t id) {
  const std::string sql = absl::StrCat(R"sql(
    SELECT a.name AS app, c.name AS cluster, d.name AS ns, b.name AS branch, r.number
    FROM releases r
    JOIN namespaces n ON n.id = r.namespace_id)sql",
                                       kJoinNameParts, R"sql(
    WHERE r.id = $1 AND e.name_key = $2)sql");
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(sql, {id, env.key()}));
  if (rows.empty()) return Error(reasons::kNotFound, env.str(), " has no release with the id ", id);
  const db::Row& row = rows.front();
  return ResourceName{Id(row.Text("app")),     env,
                      Id(row.Text("cluster")), Id(row.Text("ns")),
                      Id(row.Text("branch")),  row.Int("number")};
}

absl::StatusOr<int64_t> FindPromotion(db::Transaction& tx, const Namespace& branch) {
  constexpr absl::string_view kSql = R"sql(
    SELECT number FROM releases WHERE namespace_id = $1 AND kind = 'promote' AND source = $2
    ORDER BY number DESC LIMIT 1)sql";
  return QueryInt(tx, "number", kSql,
                  {branch.root().id, branch.name.WithRelease(branch.current_release).str()});
}

absl::StatusOr<Content> LoadRelease(db::Transaction& tx, const Namespace& ns, int64_t number) {
  if (number == 0) return Content();
  ASSIGN_OR_RETURN(const ReleaseRecord record, FindRelease(tx, ns, number));
  return changelog::ReadContent(tx, record.uid);
}

absl::StatusOr<v1::ListReleasesResponse> ListReleasePage(db::Transaction& tx, const Namespace& ns,
                                                         const v1::ListReleasesRequest& request) {
  const std::string sql = absl::StrCat(
      "SELECT number AS cursor,", kReleaseColumns,
      "FROM releases WHERE namespace_id = $3 AND number < coalesce(nullif($1, '')::bigint, $4)"
      " ORDER BY cursor DESC LIMIT $2");
  return ListEveryRow(tx, request, sql, {ns.id, ns.current_release + 1},
                      &v1::ListReleasesResponse::mutable_releases,
                      [&ns](const db::Row& row) { return ReleaseIn(ns, row).release; });
}

absl::StatusOr<v1::Release> InsertRelease(Write& write, Namespace& ns,
                                          const ProposedRelease& proposal,
                                          const std::vector<Change>& changes, bool undoable) {
  const std::vector<int64_t> value_ids = ToVector(proposal.entries, &Entry::id);
  std::vector<int64_t> withdrawn;
  for (const Change& change : changes) {
    if (proposal.kind == v1::Release::KIND_ROLLBACK && change.before != nullptr) {
      withdrawn.push_back(change.before->id);
    }
  }
  const std::string sql = absl::StrCat(
      "WITH added AS (INSERT INTO releases (namespace_id, number, kind, message, author, source,"
      " value_ids, undo_to, withdrawn_value_ids, undoable, batch, change_request, on_behalf_of,"
      " create_time) VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13,"
      // Overlapping rollbacks are told by their times, which must not be from before a wait.
      " CASE WHEN $14 THEN clock_timestamp() ELSE now() END) RETURNING",
      kReleaseColumns,
      ") UPDATE namespaces SET current_release = number, current_release_uid = uid"
      " FROM added WHERE namespaces.id = $1 RETURNING added.*");
  const std::string kind =
      absl::AsciiStrToLower(absl::StripPrefix(v1::Release::Kind_Name(proposal.kind), kKindPrefix));
  ASSIGN_OR_RETURN(
      const db::Rows rows,
      write.tx().Query(
          sql, {ns.id, ns.current_release + 1, kind, proposal.message, write.actor().user,
                proposal.source, value_ids, proposal.undo_to, withdrawn, undoable, proposal.batch,
                write.clearance().change_request, write.actor().on_behalf_of,
                proposal.kind == v1::Release::KIND_ROLLBACK}));
  ReleaseRecord record = ReleaseIn(ns, rows.at(0));
  ns.current_release = record.release.number();
  ns.current_release_uid = record.uid;
  return std::move(record.release);
}

absl::StatusOr<std::vector<RolledBackValue>> LoadRolledBackValues(
    db::Transaction& tx, const Namespace& ns, const std::vector<std::string>& keys) {
  constexpr absl::string_view kSql = R"sql(
    SELECT r.number, v.id AS value_id, v.key, v.value, v.seal_key, v.secret_paths,
           v.base_release
    FROM (SELECT number, withdrawn_value_ids FROM releases
          WHERE namespace_id = $1 AND kind = 'rollback' ORDER BY number DESC LIMIT 10) r,
      unnest(r.withdrawn_value_ids) AS withdrawn (id),
      LATERAL (SELECT * FROM config_values WHERE id = withdrawn.id LIMIT 1) v
    WHERE v.key IN (SELECT unnest($2::text[]))
    ORDER BY r.number DESC)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {ns.id, keys}));
  std::vector<RolledBackValue> values;
  for (const db::Row& row : rows) {
    ASSIGN_OR_RETURN(Entry entry, changelog::EntryIn(row));
    values.push_back({std::move(entry), row.Int("number")});
  }
  return values;
}

absl::StatusOr<std::vector<BatchMember>> FindBatchMembers(db::Transaction& tx,
                                                          const Namespace& ns) {
  const std::string sql = absl::StrCat(R"sql(
    SELECT c.name AS cluster, d.name AS ns, b.name AS branch,
      bool_or(r.number = n.current_release) AS is_current
    FROM releases own
    JOIN releases r ON r.batch = own.batch AND r.batch <> '' AND r.namespace_id <> own.namespace_id
    JOIN namespaces n ON n.id = r.namespace_id)sql",
                                       kJoinNameParts, R"sql(
    WHERE own.namespace_id = $1 AND own.number = $2 AND coalesce(b.state, 'active') = 'active'
    GROUP BY n.id, c.name, d.name, b.name ORDER BY n.id)sql");
  return QueryEach<BatchMember>(tx, sql, {ns.id, ns.current_release}, [&ns](const db::Row& row) {
    return BatchMember{{ns.name.app, ns.name.env, Id(row.Text("cluster")), Id(row.Text("ns")),
                        Id(row.Text("branch"))},
                       row.Bool("is_current")};
  });
}

absl::StatusOr<bool> ReachesClients(db::Transaction& tx, const Namespace& ns) {
  if (ns.parent == nullptr) return true;
  return ReturnsAnyRow(tx, "SELECT true FROM branches WHERE id = $1 AND rules <> ''", {ns.id});
}

}  // namespace serin::admin
