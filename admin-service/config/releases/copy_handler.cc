#include <set>

#include "absl/container/flat_hash_map.h"

#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/edits.h"
#include "admin-service/config/drafts/layout_store.h"
#include "admin-service/config/drafts/locked_draft.h"
#include "admin-service/config/drafts/path_edits.h"
#include "admin-service/config/handlers.h"
#include "admin-service/config/releases/draft_or_release.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/formats/sections.h"

namespace serin::admin {
namespace {

using ItemsByKey = absl::flat_hash_map<std::string, Item>;

ItemsByKey NotesIn(const Draft& draft) {
  ItemsByKey notes;
  for (const Item& item : draft.items)
    notes[item.entry.key] = {.comment = item.comment, .type = item.type};
  return notes;
}

// The keys and paths that are secret in what is copied.
std::vector<std::string> SecretsAmong(const Content& whole, const Content& picked) {
  std::vector<std::string> secrets;
  for (const Entry& entry : picked) {
    if (!entry.secret) continue;
    const SecretPaths& in_file = whole.front().secret_paths;
    const SecretPaths within =
        entry.key == kContentKey ? in_file : SecretsWithin(entry.key, in_file);
    if (within.empty()) secrets.push_back(entry.key);
    for (const auto& [path, stamp] : within) secrets.push_back(path);
  }
  return secrets;
}

// A copy would otherwise be a way to read a secret, or to store it in plain text.
absl::Status CheckSecretsMayBeCopied(Write& write, const DraftOrRelease& source,
                                     const std::vector<std::string>& keys,
                                     const LockedDraft& target) {
  if (keys.empty()) return absl::OkStatus();
  const Namespace& to = target.ns;
  RETURN_IF_ERROR(Prefixed("a secret is among the keys",
                           RequirePermission(write, v1::PERMISSION_REVEAL, source.ns.name)));
  for (const std::string& key : keys) {
    const bool is_file = HasPaths(to.format()) && key == kContentKey;
    if (is_file ? target.base.marks.hides_the_file() : target.base.marks.Covers(key)) continue;
    return Error(reasons::kInvalidField, Quote(key), " is secret in ", source.ns.name.target(),
                 ", so mark it as secret in ", to.name.target(), " first");
  }
  write.SetAuditResource(source.ns.name);
  write.AuditReveal(absl::StrCat("copied ", QuoteSome(keys), " to ", to.name.target()));
  write.BeginAuditRow();
  write.SetAuditResource(to.name);
  return absl::OkStatus();
}

absl::StatusOr<Imported> CopiedIntoFile(const LockedDraft& target, const Entry& file,
                                        const Content& picked) {
  if (WholeFileIn(RefsTo(picked)) != nullptr)
    return ImportText(target.base, target.draft, *file.value, {});
  ASSIGN_OR_RETURN(const Outline::Ref source, Outline::Of(target.ns.format(), *file.value));
  PathEditor in_source(source);
  ASSIGN_OR_RETURN(PathEdits edits, PathEdits::Begin(target.base, target.draft));
  for (const Entry& entry : picked) RETURN_IF_ERROR(edits.Copy(entry.key, *source, in_source));
  ASSIGN_OR_RETURN(Draft draft, std::move(edits).Finish());
  return Imported{std::move(draft)};
}

// A key of a profile's section means nothing without the section.
Draft WithSectionsOf(const Content& whole, const Content& picked, const LockedDraft& target) {
  const EntryIndex in_source(RefsTo(whole));
  std::set<absl::string_view> conditions;
  for (const Entry& entry : picked) conditions.insert(SplitProfile(entry.key).first);
  Draft draft = target.draft;
  for (const absl::string_view condition : conditions) {
    const Entry* opener = in_source.Find(SectionKey(condition));
    if (opener != nullptr && SectionNumber(opener->key, *opener->value))
      draft = WithSection(target.base, std::move(draft), condition);
  }
  return draft;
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
  const bool has_paths = HasPaths(locked.ns.format());
  if (has_paths && request.keys().empty()) {
    return Error(reasons::kInvalidField, "name the keys to copy, or ", Quote(kContentKey),
                 " to replace the whole file, with its addresses and passwords");
  }
  ASSIGN_OR_RETURN(const Content whole, source.Whole(tx));
  ASSIGN_OR_RETURN(const Content picked, source.Pick(tx, request.keys()));
  RETURN_IF_ERROR(CheckSecretsMayBeCopied(write, source, SecretsAmong(whole, picked), locked));
  if (has_paths) return locked.Replace(write, CopiedIntoFile(locked, whole.front(), picked));
  ASSIGN_OR_RETURN(const Draft layout, source.release
                                           ? LoadAsDraft(tx, source.ns, *source.release, source.own)
                                           : LoadDraft(tx, source.ns));
  ItemsByKey theirs = NotesIn(layout);
  ItemsByKey ours = NotesIn(locked.draft);
  std::vector<Item> items;
  for (const Entry* entry : RefsTo(picked)) {
    Item& item = items.emplace_back(theirs[entry->key]);
    item.entry = {entry->key, entry->value};
    if (!ours[entry->key].comment.empty()) item.comment.clear();
  }
  return locked.Replace(write, MergeItems(WithSectionsOf(whole, picked, locked), items));
}

}  // namespace

void AddCopyHandler(Router& router) { router.Add(CopyKeys); }

}  // namespace serin::admin
