#include "google/protobuf/empty.pb.h"

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/config/handlers.h"
#include "admin-service/core/conventions.h"

namespace serin::admin {
namespace {

absl::StatusOr<AppRecord> AppNamed(Read& read, const std::string& text) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(text, {NameKind::kApp}));
  return FindApp(read.tx(), name);
}

absl::StatusOr<v1::App> CreateApp(Write& write, const v1::CreateAppRequest& request) {
  ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kApp, request.app_id()));
  ASSIGN_OR_RETURN(Catalog catalog, Catalog::Lock(write));
  ASSIGN_OR_RETURN(const AppRecord app, catalog.AddApp(id, request.app()));
  return app.resource;
}

absl::StatusOr<v1::App> GetApp(Read& read, const v1::GetAppRequest& request) {
  ASSIGN_OR_RETURN(const AppRecord app, AppNamed(read, request.name()));
  return app.resource;
}

absl::StatusOr<v1::App> UpdateApp(Write& write, const v1::UpdateAppRequest& request) {
  ASSIGN_OR_RETURN(Catalog catalog, Catalog::Lock(write));
  ASSIGN_OR_RETURN(AppRecord app, AppNamed(write, request.app().name()));
  RETURN_IF_ERROR(CheckEtag(request.app().etag(), app.resource.etag(), "the app"));
  RETURN_IF_ERROR(
      ApplyUpdate(request.update_mask(), request.app(),
                  {"display_name", "description", "organization_id", "organization_name",
                   "contact_name", "contact_email", "guard_open_api"},
                  app.resource));
  ASSIGN_OR_RETURN(app, catalog.Save(app));
  return app.resource;
}

absl::StatusOr<google::protobuf::Empty> DeleteApp(Write& write, const v1::DeleteAppRequest& request,
                                                  const RemovalGuard& guard,
                                                  const DeletionHook& deletion_hook) {
  ASSIGN_OR_RETURN(Catalog catalog, Catalog::Lock(write));
  ASSIGN_OR_RETURN(const AppRecord app, AppNamed(write, request.name()));
  RETURN_IF_ERROR(deletion_hook(write, app));
  RETURN_IF_ERROR(catalog.Remove(app, {request.force(), guard}));
  return google::protobuf::Empty();
}

}  // namespace

void AddAppHandlers(Router& router, const RemovalGuard& guard, const DeletionHook& deletion_hook) {
  router.AddAll(CreateApp, GetApp, ListAppPage, UpdateApp);
  router.Add(DeleteApp, guard, deletion_hook);
}

}  // namespace serin::admin
