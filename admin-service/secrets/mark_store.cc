#include "admin-service/secrets/mark_store.h"

#include <set>

#include "admin-service/config/drafts/value_store.h"
#include "admin-service/config/releases/announce.h"
#include "admin-service/core/lookup.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/files/secret_paths.h"
#include "serin/internal/v1/snapshot.pb.h"

namespace serin::admin {

namespace {

// Those of `marked` that cover no value which the namespace has ever had.
absl::StatusOr<std::set<std::string>> UnusedMarks(db::Transaction& tx, const Namespace& ns,
                                                  const std::vector<std::string>& marked) {
  constexpr absl::string_view kSql = R"sql(
    SELECT DISTINCT key, secret_paths FROM config_values
    WHERE definition_id = $1 AND environment_id = $2 AND (seal_key IS NOT NULL OR key = ANY($3)))sql";
  std::set<std::string> unused(marked.begin(), marked.end());
  if (unused.empty()) return unused;
  const SecretMarks marks(ns.format(), marked);
  const auto note_used = [&](const std::string& key) {
    for (const std::string& mark : marks.Over(key)) unused.erase(mark);
  };
  ASSIGN_OR_RETURN(const db::Rows rows,
                   tx.Query(kSql, {ns.definition_id, ns.environment_id, marked}));
  for (const db::Row& row : rows) {
    if (HasPaths(ns.format())) unused.erase(std::string(kContentKey));
    note_used(row.Text("key"));
    ASSIGN_OR_RETURN(const auto paths, row.Parse<internal::v1::SecretStamps>("secret_paths"));
    for (const auto& [path, stamp] : paths.stamps()) note_used(path);
  }
  return unused;
}

}  // namespace

absl::StatusOr<v1::Secrets> ShowSecrets(db::Transaction& tx, const Namespace& ns) {
  constexpr absl::string_view kReaders = R"sql(
    SELECT a.name FROM secret_readers JOIN apps a ON a.id = app_id
    WHERE definition_id = $1 AND environment_id = $2 AND ($3 OR app_id = $4)
    ORDER BY a.name_key)sql";
  ASSIGN_OR_RETURN(const std::vector<std::string> keys, SecretKeysOf(tx, ns));
  ASSIGN_OR_RETURN(const std::set<std::string> unused, UnusedMarks(tx, ns, keys));
  ASSIGN_OR_RETURN(const db::Rows readers, tx.Query(kReaders, {ns.definition_id, ns.environment_id,
                                                               !ns.is_override(), ns.app_id}));
  v1::Secrets shown;
  shown.set_name(ns.root().name.str());
  ASSIGN_OR_RETURN(const bool partial, ServesPartialReleases(tx, ns));
  shown.set_partial_releases(partial);
  shown.mutable_keys()->Add(keys.begin(), keys.end());
  shown.mutable_unused_keys()->Add(unused.begin(), unused.end());
  for (const db::Row& reader : readers) {
    shown.add_readers(ResourceName{.app = Id(reader.Text("name"))}.str());
  }
  return shown;
}

absl::Status InsertMarks(Write& write, const Namespace& ns, const std::vector<std::string>& keys) {
  return write.tx().Execute(
      "INSERT INTO secret_keys SELECT $1, $2, $3, unnest($4::text[]) ON CONFLICT DO NOTHING",
      {ns.definition_id, ns.environment_id, ns.app_id, keys});
}

absl::Status RemoveMarks(Write& write, const Namespace& ns, const std::vector<std::string>& keys) {
  constexpr absl::string_view kSql = R"sql(
    DELETE FROM secret_keys
    WHERE definition_id = $1 AND environment_id = $2 AND app_id = $3 AND key = ANY($4)
    RETURNING key)sql";
  ASSIGN_OR_RETURN(const db::Rows rows,
                   write.tx().Query(kSql, {ns.definition_id, ns.environment_id, ns.app_id, keys}));
  std::set<std::string> missing(keys.begin(), keys.end());
  for (const db::Row& row : rows) missing.erase(row.Text("key"));
  if (missing.empty()) return absl::OkStatus();
  return Error(reasons::kKeyNotFound, ns.name.app.str(), " has not marked ",
               QuoteSome({missing.begin(), missing.end()}), " as secret in ", ns.name.target());
}

absl::Status InsertReader(Write& write, const Namespace& ns, const AppRecord& reader) {
  return write.tx().Execute("INSERT INTO secret_readers VALUES ($1, $2, $3) ON CONFLICT DO NOTHING",
                            {ns.definition_id, ns.environment_id, reader.id});
}

absl::Status RemoveReader(Write& write, const Namespace& ns, const AppRecord& reader) {
  constexpr absl::string_view kSql = R"sql(
    DELETE FROM secret_readers WHERE definition_id = $1 AND environment_id = $2 AND app_id = $3
    RETURNING true)sql";
  ASSIGN_OR_RETURN(const db::Rows rows,
                   write.tx().Query(kSql, {ns.definition_id, ns.environment_id, reader.id}));
  if (!rows.empty()) return absl::OkStatus();
  return Error(reasons::kNotFound, "the secrets of ", ns.name.target(), " are not shared with ",
               reader.name.app.str());
}

absl::StatusOr<bool> EndPartialReleases(Write& write, const Namespace& ns) {
  constexpr absl::string_view kSql = R"sql(
    DELETE FROM partial_releases WHERE definition_id = $1 AND environment_id = $2 AND app_id = $3
    RETURNING true)sql";
  return ReturnsAnyRow(write.tx(), kSql, {ns.definition_id, ns.environment_id, ns.app_id});
}

absl::Status StopSharingWith(Write& write, const AppRecord& reader) {
  ASSIGN_OR_RETURN(
      const db::Rows shares,
      write.tx().Query("DELETE FROM secret_readers WHERE app_id = $1 RETURNING *", {reader.id}));
  for (const db::Row& share : shares) {
    ASSIGN_OR_RETURN(
        const std::vector<Namespace> all,
        LockInEveryCluster(write, share.Int("definition_id"), share.Int("environment_id")));
    for (const Namespace& ns : all) {
      // Secrets take an access key, and the loss of the app's keys is declared by itself.
      write.Exempt(Exemption::kUnseen, ns.name);
      RETURN_IF_ERROR(Announce(write, ns).status());
    }
  }
  return absl::OkStatus();
}

}  // namespace serin::admin
