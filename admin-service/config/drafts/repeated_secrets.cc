#include "admin-service/config/drafts/repeated_secrets.h"

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"

#include "admin-service/identity/caller_rights.h"
#include "common/base/macros.h"

namespace serin::admin {

absl::Status KeepRepeatedSecrets(Write& write, const Namespace& ns, const Draft& before,
                                 Draft& after) {
  EntryRefs secrets = before.entries();
  std::erase_if(secrets, [](const Entry* entry) { return !entry->secret; });
  if (secrets.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Rights rights, RightsOf(write));
  if (!rights.Allows(v1::PERMISSION_REVEAL, Scope::Of(ns.name))) return absl::OkStatus();

  const EntryIndex stored(secrets);
  std::vector<int64_t> ids;
  absl::flat_hash_map<int64_t, Entry*> overwriting;
  for (Item& item : after.items) {
    const Entry* old = stored.Find(item.entry.key);
    if (old == nullptr || item.entry.id != 0) continue;
    ids.push_back(old->id);
    overwriting[old->id] = &item.entry;
  }
  if (ids.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(
      const db::Rows own,
      write.tx().Query("SELECT id FROM config_values WHERE id = ANY($1) AND author = $2",
                       {ids, write.actor().user}));
  for (const db::Row& row : own) {
    Entry& entry = *overwriting.at(row.Int("id"));
    if (const Entry* old = stored.Find(entry.key); old->value == entry.value) entry = *old;
  }
  return absl::OkStatus();
}

}  // namespace serin::admin
