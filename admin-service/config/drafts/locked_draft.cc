#include "admin-service/config/drafts/locked_draft.h"

#include <cstdint>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/status/status.h"

#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/editor_store.h"
#include "admin-service/config/drafts/hidden_values.h"
#include "admin-service/config/drafts/reader_warnings.h"
#include "admin-service/config/drafts/value_store.h"
#include "admin-service/config/releases/preview.h"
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
absl::Status KeepRepeatedSecrets(Write& write, const DraftBase& base, const Draft& before,
                                 Draft& after) {
  EntryRefs secrets = before.entries();
  std::erase_if(secrets, [](const Entry* entry) { return !entry->is_wholly_secret(); });
  if (secrets.empty() || !base.writer_may_reveal) return absl::OkStatus();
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

absl::StatusOr<DraftBase> LoadBase(Write& write, const Namespace& ns) {
  ASSIGN_OR_RETURN(const std::vector<std::string> marked, SecretKeysOf(write.tx(), ns));
  DraftBase base{.marks = {ns.format(), marked},
                 .is_branch = ns.parent != nullptr,
                 .is_override = ns.is_override(),
                 .writer = write.actor().user};
  ASSIGN_OR_RETURN(base.inherited, LoadInherited(write.tx(), ns));
  if (!marked.empty()) {
    ASSIGN_OR_RETURN(const Rights rights, RightsOf(write));
    base.writer_may_reveal = rights.Allows(v1::PERMISSION_REVEAL, Scope::Of(ns.name));
  }
  if (!ns.is_override() || !HasPaths(ns.format())) return base;
  ASSIGN_OR_RETURN(const Preview preview, Preview::Load(write.tx(), ns));
  const ClientView view = preview.Without();
  if (!view.layers.empty() && view.layers.front().is_public)
    base.from_public = view.layers.front().current.release->content;
  return base;
}

// Fills in the keys that changed for the draft's clients, and the warnings about a file.
void DescribeUpdate(const DraftBase& base, const Draft& before, const Draft& after,
                    v1::DraftUpdate& update) {
  const Format format = base.format();
  if (!HasPaths(format)) {
    const EntryRefs inherited = RefsTo(base.inherited);
    *update.mutable_changes() =
        KeysOf(format, Overlay(inherited, before.entries()), Overlay(inherited, after.entries()));
    return;
  }
  const Content old_file = base.OwnFile(before);
  const Content new_file = base.OwnFile(after);
  *update.mutable_changes() = KeysOf(format, RefsTo(old_file), RefsTo(new_file));
  if (const auto file = FileKeys::Of(format, WholeFileIn(RefsTo(new_file))); file.ok()) {
    update.mutable_warnings()->Add(file->shown().warnings.begin(), file->shown().warnings.end());
  }
  for (const std::string& warning : WarnOfReaders(format, RefsTo(old_file), RefsTo(new_file)))
    update.add_warnings(warning);
}

}  // namespace

absl::StatusOr<LockedDraft> LockedDraft::Lock(Write& write, const std::string& name,
                                              const std::string& etag) {
  LockedDraft locked;
  ASSIGN_OR_RETURN(locked.ns, LockNamespace(write, name));
  RETURN_IF_ERROR(CheckEtag(etag, locked.ns.draft_etag, "the draft of " + locked.ns.name.target()));
  ASSIGN_OR_RETURN(locked.draft, LoadDraft(write.tx(), locked.ns));
  ASSIGN_OR_RETURN(locked.base, LoadBase(write, locked.ns));
  return locked;
}

absl::StatusOr<v1::DraftUpdate> LockedDraft::Replace(Write& write, absl::StatusOr<Imported> next) {
  RETURN_IF_ERROR(HasPaths(ns.format()) ? WithoutQuotes(base.marks, next.status()) : next.status());
  ASSIGN_OR_RETURN(v1::DraftUpdate update, Replace(write, std::move(next->draft)));
  update.mutable_warnings()->Add(next->warnings.begin(), next->warnings.end());
  return update;
}

absl::StatusOr<v1::DraftUpdate> LockedDraft::Replace(Write& write, Draft next) {
  RETURN_IF_ERROR(KeepHiddenValues(draft, base.inherited, base.marks, next));
  RETURN_IF_ERROR(KeepRepeatedSecrets(write, base, draft, next));
  const absl::StatusOr<std::vector<std::string>> warnings = CheckDraft(next, ns.format());
  RETURN_IF_ERROR(WithoutQuotes(base.marks, warnings.status()));
  const std::string old_etag = ns.draft_etag;
  RETURN_IF_ERROR(SaveDraft(write, ns, draft, next));
  write.AuditReplacedValues(Compare(draft.entries(), next.entries()));
  RETURN_IF_ERROR(NoteEditor(write, ns, draft.entries(), next.entries()));

  v1::DraftUpdate update;
  update.set_name(ns.name.str());
  update.set_etag(ns.draft_etag);
  update.set_changed(ns.draft_etag != old_etag);
  DescribeUpdate(base, draft, next, update);
  // Warnings about a file may quote it, and the writer of a secret file may not know its text.
  if (!next.items.empty() && !next.items.front().entry.secret) {
    update.mutable_warnings()->Add(warnings->begin(), warnings->end());
  }
  return update;
}

}  // namespace serin::admin
