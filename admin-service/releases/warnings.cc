#include "admin-service/releases/warnings.h"

#include <map>

#include "absl/container/flat_hash_map.h"
#include "absl/strings/str_cat.h"

#include "admin-service/releases/release_store.h"
#include "common/status/macros.h"
#include "common/status/quote.h"

namespace serin::admin {
namespace {

absl::Status WarnOfRolledBackValues(db::Transaction& tx, const Namespace& ns,
                                    const std::vector<Change>& changes,
                                    std::vector<std::string>& warnings) {
  std::vector<std::string> keys;
  absl::flat_hash_map<absl::string_view, const Entry*> going_out;
  for (const Change& change : changes) {
    if (change.after == nullptr) continue;
    keys.push_back(change.key());
    going_out[change.key()] = change.after;
  }
  ASSIGN_OR_RETURN(const std::vector<WithdrawnValue> withdrawn, LoadWithdrawn(tx, ns, keys));
  std::map<int64_t, std::vector<std::string>> keys_by_rollback;
  for (const WithdrawnValue& value : withdrawn) {
    const auto match = going_out.find(value.entry.key);
    if (match == going_out.end() || !SameValue(match->second, &value.entry)) continue;
    keys_by_rollback[value.rollback].push_back(value.entry.key);
    going_out.erase(match);
  }
  for (const auto& [rollback, returning] : keys_by_rollback) {
    warnings.push_back(absl::StrCat("this brings back what was rolled back in release ", rollback,
                                    ": the value of ", QuoteSome(returning)));
  }
  return absl::OkStatus();
}

// Clusters are never merged key by key, which surprises people once per cluster.
absl::Status WarnOfLeavingTheFallback(db::Transaction& tx, const Namespace& ns,
                                      std::vector<std::string>& warnings) {
  if (ns.root().current_release != 0 || ns.name.cluster == DefaultCluster())
    return absl::OkStatus();
  ResourceName fallback = ns.name.Namespace();
  fallback.cluster = DefaultCluster();
  const absl::StatusOr<Namespace> found = FindNamespace(tx, fallback);
  if (absl::IsNotFound(found.status())) return absl::OkStatus();
  RETURN_IF_ERROR(found.status());
  if (found->current_release != 0) {
    warnings.push_back(absl::StrCat("cluster ", ns.name.cluster.str(),
                                    " has been served the default cluster's release; clients that "
                                    "get this one will no longer get that one's keys"));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<std::string>> WarningsFor(db::Transaction& tx, const Namespace& ns,
                                                     const std::vector<Change>& changes) {
  std::vector<std::string> warnings;
  RETURN_IF_ERROR(WarnOfRolledBackValues(tx, ns, changes, warnings));
  RETURN_IF_ERROR(WarnOfLeavingTheFallback(tx, ns, warnings));
  return warnings;
}

}  // namespace serin::admin
