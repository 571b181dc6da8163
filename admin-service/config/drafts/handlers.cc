#include "admin-service/config/handlers.h"

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/config/drafts/draft_store.h"
#include "admin-service/config/drafts/draft_text.h"
#include "admin-service/config/drafts/editor_store.h"
#include "admin-service/config/drafts/edits.h"
#include "admin-service/config/drafts/file_import.h"
#include "admin-service/config/drafts/layout_store.h"
#include "admin-service/config/drafts/locked_draft.h"
#include "admin-service/config/drafts/show_draft.h"
#include "admin-service/config/releases/release_store.h"
#include "admin-service/identity/caller_rights.h"
#include "common/base/error.h"
#include "common/model/files/file_keys.h"

namespace serin::admin {
namespace {

absl::StatusOr<v1::DraftUpdate> EditDraft(Write& write, const v1::EditDraftRequest& request) {
  ASSIGN_OR_RETURN(LockedDraft locked, LockedDraft::Lock(write, request.name(), request.etag()));
  ASSIGN_OR_RETURN(v1::DraftUpdate update,
                   locked.Replace(write, EditedDraft(locked.base, locked.draft, request.edits(),
                                                     request.profile())));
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
  RETURN_IF_ERROR(CheckFormatIsKnown(name->ns));
  RETURN_IF_ERROR(catalog.AddDefinition({.app = name->app, .ns = name->ns}, {}).status());
  return true;
}

absl::StatusOr<v1::DraftUpdate> ImportDraft(Write& write, const v1::ImportDraftRequest& request) {
  bool created = false;
  if (request.allow_missing()) {
    ASSIGN_OR_RETURN(created, DefineIfMissing(write, request.name()));
  }
  ASSIGN_OR_RETURN(LockedDraft locked, LockedDraft::Lock(write, request.name(), request.etag()));
  const ImportOptions options{request.merge(), request.whole_file(), request.file_name()};
  ASSIGN_OR_RETURN(
      v1::DraftUpdate update,
      locked.Replace(write, ImportText(locked.base, locked.draft, request.text(), options)));
  update.set_created(created);
  return update;
}

absl::StatusOr<v1::DraftUpdate> SplitDraft(Write& write, const v1::SplitDraftRequest& request) {
  ASSIGN_OR_RETURN(LockedDraft locked, LockedDraft::Lock(write, request.name(), request.etag()));
  Content made_over = locked.base.inherited;
  if (const Entry* file = WholeFileIn(locked.draft.entries());
      file != nullptr && locked.base.is_branch && file->base_release != 0) {
    ASSIGN_OR_RETURN(made_over, LoadRelease(write.tx(), locked.ns.root(), file->base_release));
  }
  return locked.Replace(write, SplitFile(locked.base, locked.draft, made_over));
}

absl::StatusOr<v1::ExportDraftResponse> ExportDraft(Read& read,
                                                    const v1::ExportDraftRequest& request) {
  ASSIGN_OR_RETURN(const Namespace ns, FindNamespace(read.tx(), request.name()));
  ASSIGN_OR_RETURN(const Draft draft, LoadDraft(read.tx(), ns));
  ASSIGN_OR_RETURN(const Content inherited, AreFileKeys(ns.format(), draft.entries())
                                                ? LoadInherited(read.tx(), ns)
                                                : Content());
  v1::ExportDraftResponse response;
  response.set_text(ExportText(ns.format(), draft, inherited));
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
  RETURN_IF_ERROR(ForgetEditors(write, locked.ns, {}, {}));
  return update;
}

}  // namespace

void AddDraftHandlers(Router& router) {
  router.AddAll(GetDraft, EditDraft, ImportDraft, SplitDraft, ExportDraft, DiscardDraft);
}

}  // namespace serin::admin
