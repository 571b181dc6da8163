#include "admin-service/config/releases/announce.h"

#include "absl/strings/escaping.h"

#include "admin-service/config/drafts/value_store.h"
#include "admin-service/core/lookup.h"
#include "common/base/crypto.h"
#include "common/base/macros.h"
#include "common/model/resolution/directory.h"

namespace serin::admin {
namespace {

absl::Status AddSecrecy(db::Transaction& tx, const Namespace& ns,
                        internal::v1::ServedNamespace& served) {
  constexpr absl::string_view kReaders = R"sql(
    SELECT a.name_key FROM secret_readers JOIN apps a ON a.id = app_id
    WHERE definition_id = $1 AND environment_id = $2)sql";
  ASSIGN_OR_RETURN(const std::vector<std::string> keys, SecretKeysOf(tx, ns));
  if (keys.empty()) return absl::OkStatus();
  std::string digest;
  for (const std::string& key : keys) digest = crypto::Sha256(digest.append(key));
  served.set_secrecy(absl::BytesToHexString(digest));
  ASSIGN_OR_RETURN(const bool partial, ServesPartialReleases(tx, ns));
  served.set_whole_releases(!partial);
  ASSIGN_OR_RETURN(const db::Rows readers,
                   tx.Query(kReaders, {ns.definition_id, ns.environment_id}));
  for (const db::Row& reader : readers) served.add_secret_readers(reader.Text("name_key"));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<bool> ServesPartialReleases(db::Transaction& tx, const Namespace& ns) {
  constexpr absl::string_view kSql = R"sql(
    SELECT true FROM partial_releases
    WHERE definition_id = $1 AND environment_id = $2 AND app_id = $3)sql";
  return ReturnsAnyRow(tx, kSql, {ns.definition_id, ns.environment_id, ns.app_id});
}

absl::StatusOr<internal::v1::ServedNamespace> EntryFor(db::Transaction& tx, const Namespace& ns) {
  // A canary's branch picks its pods alone, which must have it whether or not they have a key.
  constexpr absl::string_view kBranches = R"sql(
    SELECT b.name, b.salt, b.rules, n.current_release_uid,
      b.rollout IS NOT NULL AND b.workload IS NULL AS in_rollout
    FROM branches b JOIN namespaces n USING (id)
    WHERE b.parent_id = $1 AND b.state = 'active' AND n.current_release > 0 ORDER BY id)sql";
  const Namespace& root = ns.root();
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kBranches, {root.id}));

  internal::v1::ServedNamespace served;
  served.set_name(root.name.str());
  served.set_release_uid(root.current_release_uid);
  RETURN_IF_ERROR(AddSecrecy(tx, root, served));
  for (const db::Row& row : rows) {
    ASSIGN_OR_RETURN(auto stored, row.Parse<internal::v1::StoredRules>("rules"));
    internal::v1::ServedNamespace::Branch& branch = *served.add_branches();
    branch.set_id(row.Text("name"));
    branch.set_salt(row.Bytes("salt"));
    branch.set_release_uid(row.Text("current_release_uid"));
    branch.set_in_rollout(row.Bool("in_rollout"));
    branch.mutable_rules()->Swap(stored.mutable_rules());
  }
  return served;
}

absl::StatusOr<internal::v1::ServedNamespace> Announce(Write& write, const Namespace& ns) {
  const Namespace& root = ns.root();
  ASSIGN_OR_RETURN(internal::v1::ServedNamespace served, EntryFor(write.tx(), root));
  write.Announce(
      root.name, root.environment_id,
      {changelog::kReleases, Directory::Key(root.name.app, root.name.cluster, root.name.ns),
       served.SerializeAsString()});
  return served;
}

}  // namespace serin::admin
