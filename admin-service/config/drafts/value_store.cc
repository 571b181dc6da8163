#include "admin-service/config/drafts/value_store.h"

#include <algorithm>
#include <deque>
#include <optional>

#include "absl/container/flat_hash_map.h"

#include "admin-service/config/catalog/master_key.h"
#include "admin-service/config/drafts/hidden_values.h"
#include "admin-service/core/lookup.h"
#include "common/base/macros.h"
#include "common/secrets/encryption_keys.h"
#include "common/secrets/key_file.h"
#include "serin/internal/v1/snapshot.pb.h"

namespace serin::admin {

absl::Status InsertValues(const Read& write, const Namespace& ns,
                          const std::vector<Entry*>& entries) {
  if (entries.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::vector<std::string> secret_keys, SecretKeysOf(write.tx(), ns));
  const SecretMarks marks(ns.format(), secret_keys);
  const auto stamp = [&write](const std::string&, const std::string&) {
    return NewStamp(write.actor().user);
  };
  // What cannot be masked in part is hidden whole.
  for (Entry* entry : entries) Conceal(marks, *entry, stamp).IgnoreError();
  std::string key_id;
  if (std::ranges::any_of(entries, &Entry::secret)) {
    ASSIGN_OR_RETURN(const std::string master_id, LockMasterKey(write.tx()));
    key_id = secrets::IdFor(master_id, ns.name.env);
  }
  std::vector<absl::string_view> keys;
  std::vector<std::optional<db::Bytes>> values;
  std::vector<int64_t> bases;
  std::vector<absl::string_view> seal_keys;
  std::vector<std::optional<db::Bytes>> stamps;
  std::deque<std::string> sealed;
  absl::flat_hash_map<absl::string_view, Entry*> by_key;
  for (Entry* entry : entries) {
    keys.emplace_back(entry->key);
    bases.push_back(entry->base_release);
    by_key[entry->key] = entry;
    values.emplace_back();
    seal_keys.emplace_back("");
    stamps.emplace_back();
    if (!entry->value) continue;
    values.back() = db::Bytes{*entry->value};
    if (!entry->secret) continue;
    ASSIGN_OR_RETURN(sealed.emplace_back(), secrets::Seal(key_id, entry->key, *entry->value));
    values.back() = db::Bytes{sealed.back()};
    seal_keys.back() = key_id;
    if (!entry->secret_paths.empty())
      stamps.back() = db::Bytes{sealed.emplace_back(StoredStamps(entry->secret_paths))};
  }
  constexpr absl::string_view kSql = R"sql(
    WITH origin AS (
      INSERT INTO value_origins (definition_id, environment_id, app_id, namespace_key,
                                 environment_key, app_key, defined_by_key)
      VALUES ($2, $3, $4, $10, $11, $12, $13) ON CONFLICT DO NOTHING
    )
    INSERT INTO config_values (namespace_id, definition_id, environment_id, app_id, author, key,
                               value, base_release, seal_key, secret_paths)
    SELECT $1, $2, $3, $4, $5, key, value, base, nullif(seal_key, ''), stamps
    FROM unnest($6::text[], $7::bytea[], $8::bigint[], $9::text[], $14::bytea[])
      AS v (key, value, base, seal_key, stamps)
    RETURNING id, key)sql";
  ASSIGN_OR_RETURN(
      const db::Rows rows,
      write.tx().Query(kSql, {ns.root().id, ns.definition_id, ns.environment_id, ns.app_id,
                              write.actor().user, keys, values, bases, seal_keys, ns.name.ns.key(),
                              ns.name.env.key(), ns.name.app.key(), ns.defined_by.key(), stamps}));
  for (const db::Row& row : rows) by_key.at(row.Text("key"))->id = row.Int("id");
  return absl::OkStatus();
}

absl::Status StoreComposed(db::Transaction& tx, const Namespace& ns,
                           const std::vector<Entry*>& entries) {
  std::vector<Entry*> composed;
  for (Entry* entry : entries) {
    if (entry->id > 0) continue;
    if (ns.parent == nullptr) entry->base_release = 0;
    composed.push_back(entry);
  }
  return InsertValues(Read(tx, Actor()), ns, composed);
}

absl::Status StoreComposed(db::Transaction& tx, const Namespace& ns, Draft& draft) {
  std::vector<Entry*> entries;
  entries.reserve(draft.items.size());
  for (Item& item : draft.items) entries.push_back(&item.entry);
  return StoreComposed(tx, ns, entries);
}

std::string StoredStamps(const SecretPaths& paths) {
  internal::v1::SecretStamps stored;
  stored.mutable_stamps()->insert(paths.begin(), paths.end());
  return stored.SerializeAsString();
}

absl::StatusOr<std::vector<std::string>> SecretKeysOf(db::Transaction& tx, const Namespace& ns) {
  ASSIGN_OR_RETURN(std::vector<std::string> keys,
                   QueryColumn(tx, "key", "SELECT key FROM secret_keys_of($1, $2, $3)",
                               {ns.definition_id, ns.environment_id, ns.app_id}));
  std::ranges::sort(keys);
  return keys;
}

}  // namespace serin::admin
