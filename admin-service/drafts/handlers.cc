#include "admin-service/drafts/handlers.h"

#include "admin-service/access/caller_rights.h"
#include "admin-service/calls/conventions.h"
#include "admin-service/catalog/catalog.h"
#include "admin-service/drafts/draft_store.h"
#include "admin-service/drafts/draft_text.h"
#include "admin-service/drafts/layout_store.h"
#include "common/status/error.h"

namespace serin::admin {
namespace {

// A locked draft, on its way to being replaced.
struct OpenDraft {
  Namespace ns;
  Draft draft;
  Content inherited;
};

absl::StatusOr<OpenDraft> Open(Write& write, const std::string& name, const std::string& etag) {
  OpenDraft open;
  ASSIGN_OR_RETURN(open.ns, LockNamespace(write, name));
  RETURN_IF_ERROR(CheckEtag(etag, open.ns.draft_etag, "the draft of " + open.ns.name.target()));
  ASSIGN_OR_RETURN(open.draft, LoadDraft(write.tx(), open.ns));
  ASSIGN_OR_RETURN(open.inherited, LoadInherited(write.tx(), open.ns));
  return open;
}

absl::StatusOr<v1::DraftUpdate> Replace(Write& write, OpenDraft& open, Draft next) {
  ASSIGN_OR_RETURN(const auto warnings, CheckDraft(next, open.ns.format()));
  const std::string old_etag = open.ns.draft_etag;
  RETURN_IF_ERROR(SaveDraft(write, open.ns, open.draft, next));
  write.Replaced(Compare(open.draft.entries(), next.entries()));

  v1::DraftUpdate update;
  update.set_name(open.ns.name.str());
  update.set_etag(open.ns.draft_etag);
  update.set_changed(open.ns.draft_etag != old_etag);
  *update.mutable_changes() =
      KeysOf(CompareOver(RefsTo(open.inherited), open.draft.entries(), next.entries()));
  update.mutable_warnings()->Add(warnings.begin(), warnings.end());
  return update;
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
    out.set_value(item.entry.value.value_or(""));
    out.set_deleted(!item.entry.value);
    out.set_comment(item.comment);
    out.set_preamble(item.preamble);
  }
  return proto;
}

absl::StatusOr<v1::DraftUpdate> EditDraft(Write& write, const v1::EditDraftRequest& request) {
  ASSIGN_OR_RETURN(OpenDraft open, Open(write, request.name(), request.etag()));
  const Content* parent = open.ns.parent == nullptr ? nullptr : &open.inherited;
  ASSIGN_OR_RETURN(Draft next, ApplyEdits(open.draft, request.edits(), parent));
  ASSIGN_OR_RETURN(v1::DraftUpdate update, Replace(write, open, std::move(next)));
  for (const std::string& warning : WarningsAbout(request.edits())) update.add_warnings(warning);
  return update;
}

// Returns whether it did define the namespace.
absl::StatusOr<bool> DefineIfMissing(Write& write, const std::string& text) {
  const auto name = ResourceName::Parse(text, {NameKind::kNamespace});
  const auto missing = [&] { return absl::IsNotFound(FindNamespace(write.tx(), *name).status()); };
  if (!name.ok() || !missing()) return false;
  ASSIGN_OR_RETURN(Catalog catalog, Catalog::Lock(write));
  // Another import may have held the lock.
  if (!missing()) return false;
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
  ASSIGN_OR_RETURN(OpenDraft open, Open(write, request.name(), request.etag()));
  ASSIGN_OR_RETURN(Imported imported, ImportText(open.draft, open.ns.format(), request.text(),
                                                 request.merge(), open.inherited));
  ASSIGN_OR_RETURN(v1::DraftUpdate update, Replace(write, open, std::move(imported.draft)));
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
  ASSIGN_OR_RETURN(OpenDraft open, Open(write, request.name(), request.etag()));
  ASSIGN_OR_RETURN(const Content released, LoadReleased(write.tx(), open.ns));
  ASSIGN_OR_RETURN(Draft next, LoadAsDraft(write.tx(), open.ns, open.ns.current_release, released));
  return Replace(write, open, std::move(next));
}

}  // namespace

void AddDraftHandlers(Router& router) {
  router.Add(GetDraft);
  router.Add(EditDraft);
  router.Add(ImportDraft);
  router.Add(ExportDraft);
  router.Add(DiscardDraft);
}

}  // namespace serin::admin
