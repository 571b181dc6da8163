#include "admin-service/config/drafts/show_draft.h"

#include <optional>

#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/hidden_values.h"
#include "admin-service/config/releases/preview.h"
#include "common/base/macros.h"
#include "common/model/files/layering.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

// The keys of the file in `entries`, if it has any that can be shown.
std::optional<FileKeys> ShowableKeys(Format format, const EntryRefs& entries) {
  absl::StatusOr<FileKeys> keys = FileKeys::Of(format, WholeFileIn(entries));
  if (!keys.ok() || !keys->has_keys() || keys->keys().size() > limits::kNamespaceKeys)
    return std::nullopt;
  return *std::move(keys);
}

void AddInherited(Format format, const ClientView& view, v1::Draft& draft) {
  const bool has_public = !view.layers.empty() && view.layers.front().is_public;
  const EntryRefs from_public =
      has_public ? RefsTo(view.layers.front().current.release->content) : EntryRefs();
  const auto add = [&](const Entry& entry, absl::string_view value, const Layer& layer,
                       const EntryIndex& in_public) {
    v1::Draft::Inherited& out = *draft.add_inherited();
    out.set_key(entry.key);
    out.set_value(std::string(value));
    out.set_secret(entry.secret);
    out.set_origin(layer.current.release->name);
    out.set_in_public(in_public.Find(entry.key) != nullptr);
  };
  if (!draft.by_key()) {
    const EntryIndex in_public(from_public);
    for (const Entry* entry : view.entries)
      add(*entry, Masked(format, *entry), view.LayerOf(entry), in_public);
    return;
  }
  const std::optional<FileKeys> keys = ShowableKeys(format, view.entries);
  // A whole file hides all under it.
  if (!keys || draft.whole_file()) return;
  const std::optional<FileKeys> public_keys = ShowableKeys(format, from_public);
  const EntryIndex in_public(public_keys ? RefsTo(public_keys->keys()) : EntryRefs());
  const KeyOrigins origins(view.layers);
  for (const Entry& key : keys->keys())
    add(key, ShownValue(key), view.layers[origins.Of(key.key)], in_public);
}

void AddItem(const Item& item, absl::string_view value, v1::Draft& draft) {
  v1::Item& out = *draft.add_items();
  out.set_key(item.entry.key);
  out.set_value(std::string(value));
  out.set_secret(item.entry.secret);
  out.set_deleted(!item.entry.value);
  out.set_comment(item.comment);
  out.set_preamble(item.preamble);
  out.set_type(item.type);
}

// Returns false, and adds nothing, for a file that has no keys to show.
bool AddFileKeys(Format format, const Draft& draft, v1::Draft& shown) {
  if (AreFileKeys(format, draft.entries())) {
    for (const Item& item : draft.items) AddItem(item, ShownValueOf(format, item.entry), shown);
    return true;
  }
  const std::optional<FileKeys> keys = ShowableKeys(format, draft.entries());
  if (!keys) return false;
  for (const Entry& key : keys->keys()) AddItem({key}, ShownValue(key), shown);
  return true;
}

}  // namespace

absl::StatusOr<v1::Draft> GetDraft(Read& read, const v1::GetDraftRequest& request) {
  db::Transaction& tx = read.tx();
  ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(tx, request.name()));
  ASSIGN_OR_RETURN(Draft draft, LoadDraft(tx, ns));
  const Format format = ns.format();
  v1::Draft shown;
  shown.set_name(ns.name.str());
  shown.set_format(ToProto(format));
  shown.set_trailer(draft.trailer);
  shown.set_etag(ns.draft_etag);
  shown.set_whole_file(HoldsWholeFile(ns, draft.entries()));
  shown.set_by_key(request.by_key() && AddFileKeys(format, draft, shown));
  if (!shown.by_key() && AreFileKeys(format, draft.entries())) {
    ASSIGN_OR_RETURN(const Content inherited, LoadInherited(tx, ns));
    const Content file = FileOver(format, RefsTo(inherited), draft.entries());
    draft = WithEntries({}, RefsTo(file));
  }
  if (!shown.by_key()) {
    for (const Item& item : draft.items) AddItem(item, Masked(format, item.entry), shown);
  }
  if (request.show_authors()) RETURN_IF_ERROR(AddAuthors(tx, ns, shown));
  if (!request.show_inherited()) return shown;
  ASSIGN_OR_RETURN(const Preview preview, Preview::Load(tx, ns));
  AddInherited(format, ns.current_release == 0 ? preview.Without() : preview.With({}), shown);
  return shown;
}

}  // namespace serin::admin
