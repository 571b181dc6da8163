#include <algorithm>

#include "absl/container/flat_hash_map.h"

#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/layout_store.h"
#include "admin-service/config/drafts/locked_draft.h"
#include "admin-service/config/drafts/value_store.h"
#include "admin-service/config/handlers.h"
#include "admin-service/config/releases/draft_or_release.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/error.h"
#include "common/base/quote.h"

namespace serin::admin {
namespace {

using ItemsByKey = absl::flat_hash_map<std::string, Item>;

ItemsByKey NotesIn(const Draft& draft) {
  ItemsByKey notes;
  for (const Item& item : draft.items)
    notes[item.entry.key] = {.comment = item.comment, .type = item.type};
  return notes;
}

// A copy would otherwise be a way to read a secret, or to store it in plain text.
absl::Status CheckSecretsMayBeCopied(Write& write, const DraftOrRelease& source,
                                     const EntryRefs& entries, const Namespace& to) {
  if (std::ranges::none_of(entries, &Entry::secret)) return absl::OkStatus();
  RETURN_IF_ERROR(Prefixed("a secret is among the keys",
                           RequirePermission(write, v1::PERMISSION_REVEAL, source.ns.name)));
  ASSIGN_OR_RETURN(const std::vector<std::string> secret_keys, SecretKeysOf(write.tx(), to));
  std::vector<std::string> keys;
  for (const Entry* entry : entries) {
    if (!entry->secret) continue;
    keys.push_back(entry->key);
    if (std::ranges::binary_search(secret_keys, entry->key)) continue;
    return Error(reasons::kInvalidField, Quote(entry->key), " is secret in ",
                 source.ns.name.target(), ", so mark it as secret in ", to.name.target(), " first");
  }
  write.SetAuditResource(source.ns.name);
  write.AuditReveal(absl::StrCat("copied ", QuoteSome(keys), " to ", to.name.target()));
  write.BeginAuditRow();
  write.SetAuditResource(to.name);
  return absl::OkStatus();
}

absl::StatusOr<v1::DraftUpdate> CopyKeys(Write& write, const v1::CopyKeysRequest& request) {
  db::Transaction& tx = write.tx();
  ASSIGN_OR_RETURN(LockedDraft locked, LockedDraft::Lock(write, request.name(), request.etag()));
  ASSIGN_OR_RETURN(const DraftOrRelease source,
                   DraftOrRelease::Named(tx, request.source(), request.source_draft()));
  if (source.ns.format() != locked.ns.format()) {
    return Error(reasons::kInvalidField, source.ns.name.target(), " is ",
                 FormatName(source.ns.format()), ", but ", locked.ns.name.target(), " is ",
                 FormatName(locked.ns.format()));
  }
  ASSIGN_OR_RETURN(const Content picked, source.Pick(tx, request.keys()));
  const EntryRefs entries = RefsTo(picked);
  RETURN_IF_ERROR(CheckSecretsMayBeCopied(write, source, entries, locked.ns));

  ASSIGN_OR_RETURN(const Draft layout, source.release
                                           ? LoadAsDraft(tx, source.ns, *source.release, source.own)
                                           : LoadDraft(tx, source.ns));
  ItemsByKey theirs = NotesIn(layout);
  ItemsByKey ours = NotesIn(locked.draft);
  std::vector<Item> items;
  for (const Entry* entry : entries) {
    Item& item = items.emplace_back(theirs[entry->key]);
    item.entry = {entry->key, entry->value};
    if (!ours[entry->key].comment.empty()) item.comment.clear();
  }
  return locked.Replace(write, MergeItems(locked.draft, items));
}

}  // namespace

void AddCopyHandler(Router& router) { router.Add(CopyKeys); }

}  // namespace serin::admin
