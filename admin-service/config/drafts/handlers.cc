#include "admin-service/config/handlers.h"

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/draft_text.h"
#include "admin-service/config/drafts/editor_store.h"
#include "admin-service/config/drafts/hidden_values.h"
#include "admin-service/config/drafts/layout_store.h"
#include "admin-service/config/drafts/locked_draft.h"
#include "admin-service/config/releases/preview.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/error.h"

namespace serin::admin {
namespace {

absl::Status AddInherited(db::Transaction& tx, const Namespace& ns, v1::Draft& draft) {
  ASSIGN_OR_RETURN(const Preview preview, Preview::Load(tx, ns));
  const ClientView view = ns.current_release == 0 ? preview.Without() : preview.With({});
  const bool has_public = !view.layers.empty() && view.layers.front().is_public;
  const EntryIndex in_public(has_public ? RefsTo(view.layers.front().current.release->content)
                                        : EntryRefs());
  for (const Entry* entry : view.entries) {
    v1::Draft::Inherited& out = *draft.add_inherited();
    out.set_key(entry->key);
    out.set_value(Redacted(*entry));
    out.set_secret(entry->secret);
    out.set_origin(view.LayerOf(entry).current.release->name);
    out.set_in_public(in_public.Find(entry->key) != nullptr);
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::Draft> GetDraft(Read& read, const v1::GetDraftRequest& request) {
  ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(read.tx(), request.name()));
  ASSIGN_OR_RETURN(const Draft draft, LoadDraft(read.tx(), ns));
  v1::Draft proto;
  proto.set_name(ns.name.str());
  proto.set_format(ToProto(ns.format()));
  proto.set_trailer(draft.trailer);
  proto.set_etag(ns.draft_etag);
  for (const Item& item : draft.items) {
    v1::Item& out = *proto.add_items();
    out.set_key(item.entry.key);
    out.set_value(Redacted(item.entry));
    out.set_secret(item.entry.secret);
    out.set_deleted(!item.entry.value);
    out.set_comment(item.comment);
    out.set_preamble(item.preamble);
    out.set_type(item.type);
  }
  if (request.show_authors()) RETURN_IF_ERROR(AddAuthors(read.tx(), ns, proto));
  if (request.show_inherited()) RETURN_IF_ERROR(AddInherited(read.tx(), ns, proto));
  return proto;
}

absl::StatusOr<v1::DraftUpdate> EditDraft(Write& write, const v1::EditDraftRequest& request) {
  ASSIGN_OR_RETURN(LockedDraft locked, LockedDraft::Lock(write, request.name(), request.etag()));
  const Content* parent = locked.ns.parent == nullptr ? nullptr : &locked.inherited;
  ASSIGN_OR_RETURN(Draft next, ApplyEdits(locked.draft, request.edits(), parent));
  ASSIGN_OR_RETURN(v1::DraftUpdate update, locked.Replace(write, std::move(next)));
  for (const std::string& warning : WarningsAbout(request.edits())) update.add_warnings(warning);
  return update;
}

// Defines the namespace if it does not exist, and returns whether it did so.
absl::StatusOr<bool> DefineIfMissing(Write& write, const std::string& text) {
  const auto name = ResourceName::Parse(text, {NameKind::kNamespace});
  const auto missing = [&] { return absl::IsNotFound(FindNamespace(write.tx(), *name).status()); };
  if (!name.ok() || !missing()) return false;
  ASSIGN_OR_RETURN(Catalog catalog, Catalog::Lock(write));
  // Another import may have held the lock.
  if (!missing()) return false;
  RETURN_IF_ERROR(CheckParentExists(write.tx(), *name));
  RETURN_IF_ERROR(Prefixed(absl::StrCat("namespace ", name->ns.str(), " must be created first"),
                           RequirePermission(write, v1::PERMISSION_MANAGE, {.app = name->app})));
  RETURN_IF_ERROR(catalog.AddDefinition({.app = name->app, .ns = name->ns}, {}).status());
  return true;
}

absl::StatusOr<v1::DraftUpdate> ImportDraft(Write& write, const v1::ImportDraftRequest& request) {
  bool created = false;
  if (request.allow_missing()) {
    ASSIGN_OR_RETURN(created, DefineIfMissing(write, request.name()));
  }
  ASSIGN_OR_RETURN(LockedDraft locked, LockedDraft::Lock(write, request.name(), request.etag()));
  ASSIGN_OR_RETURN(Imported imported, ImportText(locked.draft, locked.ns.format(), request.text(),
                                                 request.merge(), locked.inherited));
  ASSIGN_OR_RETURN(v1::DraftUpdate update, locked.Replace(write, std::move(imported.draft)));
  update.set_created(created);
  update.mutable_warnings()->Add(imported.warnings.begin(), imported.warnings.end());
  return update;
}

absl::StatusOr<v1::ExportDraftResponse> ExportDraft(Read& read,
                                                    const v1::ExportDraftRequest& request) {
  ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(read.tx(), request.name()));
  ASSIGN_OR_RETURN(const Draft draft, LoadDraft(read.tx(), ns));
  v1::ExportDraftResponse response;
  response.set_text(ExportText(draft, ns.format()));
  response.set_format(ToProto(ns.format()));
  response.set_etag(ns.draft_etag);
  return response;
}

absl::StatusOr<v1::DraftUpdate> DiscardDraft(Write& write, const v1::DiscardDraftRequest& request) {
  ASSIGN_OR_RETURN(LockedDraft locked, LockedDraft::Lock(write, request.name(), request.etag()));
  ASSIGN_OR_RETURN(const Content released, LoadReleased(write.tx(), locked.ns));
  ASSIGN_OR_RETURN(Draft next,
                   LoadAsDraft(write.tx(), locked.ns, locked.ns.current_release, released));
  ASSIGN_OR_RETURN(v1::DraftUpdate update, locked.Replace(write, std::move(next)));
  RETURN_IF_ERROR(ForgetEditors(write, locked.ns, {}));
  return update;
}

}  // namespace

void AddDraftHandlers(Router& router) {
  router.AddAll(GetDraft, EditDraft, ImportDraft, ExportDraft, DiscardDraft);
}

}  // namespace serin::admin
