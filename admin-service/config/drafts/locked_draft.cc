#include "admin-service/config/drafts/locked_draft.h"

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"

#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/editor_store.h"
#include "admin-service/config/drafts/hidden_values.h"
#include "admin-service/config/drafts/value_store.h"
#include "admin-service/core/conventions.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/error.h"
#include "common/base/macros.h"

namespace serin::admin {
namespace {

// Writing a secret counts as a change even if the value is the same, unless the caller both may
// reveal the stored value and wrote it. That exception lets a script be run again. This puts such
// entries of `before` back in `after`.
//
// If any revealer qualified, an editor could leave a guess in the draft, and see whether the
// revealer's next write changed it.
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

// A syntax error in a secret file keeps its position, but loses whatever it quotes.
absl::Status WithoutQuotes(db::Transaction& tx, const Namespace& ns, absl::Status fault) {
  if (!HasReason(fault, reasons::kSyntaxError)) return fault;
  ASSIGN_OR_RETURN(const std::vector<std::string> secret_keys, SecretKeysOf(tx, ns));
  const size_t quote = fault.message().find_first_of("\"'<");
  if (secret_keys.empty() || quote == absl::string_view::npos) return fault;
  return Error(reasons::kSyntaxError, fault.message().substr(0, quote), kHiddenValue);
}

}  // namespace

absl::StatusOr<LockedDraft> LockedDraft::Lock(Write& write, const std::string& name,
                                              const std::string& etag) {
  LockedDraft locked;
  ASSIGN_OR_RETURN(locked.ns, LockNamespace(write, name));
  RETURN_IF_ERROR(CheckEtag(etag, locked.ns.draft_etag, "the draft of " + locked.ns.name.target()));
  ASSIGN_OR_RETURN(locked.draft, LoadDraft(write.tx(), locked.ns));
  ASSIGN_OR_RETURN(locked.inherited, LoadInherited(write.tx(), locked.ns));
  return locked;
}

absl::StatusOr<v1::DraftUpdate> LockedDraft::Replace(Write& write, Draft next) {
  ASSIGN_OR_RETURN(const std::vector<std::string> marked, SecretKeysOf(write.tx(), ns));
  RETURN_IF_ERROR(KeepHiddenValues(draft, inherited, marked, next));
  RETURN_IF_ERROR(KeepRepeatedSecrets(write, ns, draft, next));
  const absl::StatusOr<std::vector<std::string>> warnings = CheckDraft(next, ns.format());
  RETURN_IF_ERROR(WithoutQuotes(write.tx(), ns, warnings.status()));
  const std::string old_etag = ns.draft_etag;
  RETURN_IF_ERROR(SaveDraft(write, ns, draft, next));
  const std::vector<Change> changes = Compare(draft.entries(), next.entries());
  write.AuditReplacedValues(changes);
  RETURN_IF_ERROR(NoteEditor(write, ns, changes));

  v1::DraftUpdate update;
  update.set_name(ns.name.str());
  update.set_etag(ns.draft_etag);
  update.set_changed(ns.draft_etag != old_etag);
  *update.mutable_changes() = KeysOf(Compare(Overlay(RefsTo(inherited), draft.entries()),
                                             Overlay(RefsTo(inherited), next.entries())));
  // Warnings about a file may quote it, and the writer of a secret file may not know its text.
  if (!next.items.empty() && !next.items.front().entry.secret) {
    update.mutable_warnings()->Add(warnings->begin(), warnings->end());
  }
  return update;
}

}  // namespace serin::admin
