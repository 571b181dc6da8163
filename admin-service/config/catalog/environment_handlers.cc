#include "google/protobuf/empty.pb.h"

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/config/handlers.h"
#include "admin-service/core/conventions.h"
#include "common/base/quote.h"

namespace serin::admin {
namespace {

absl::StatusOr<EnvironmentRecord> EnvironmentNamed(Read& read, const std::string& text) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(text, {NameKind::kEnvironment}));
  return FindEnvironment(read.tx(), name);
}

absl::StatusOr<v1::Environment> CreateEnvironment(Write& write,
                                                  const v1::CreateEnvironmentRequest& request) {
  ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kEnvironment, request.environment_id()));
  ASSIGN_OR_RETURN(Catalog catalog, Catalog::Lock(write));
  ASSIGN_OR_RETURN(const auto env, catalog.AddEnvironment(id, request.environment()));
  return env.resource;
}

absl::StatusOr<v1::Environment> GetEnvironment(Read& read,
                                               const v1::GetEnvironmentRequest& request) {
  ASSIGN_OR_RETURN(const auto env, EnvironmentNamed(read, request.name()));
  return env.resource;
}

absl::StatusOr<v1::Environment> UpdateEnvironment(Write& write,
                                                  const v1::UpdateEnvironmentRequest& request,
                                                  const RefusedAppsFinder& find_refused_apps) {
  ASSIGN_OR_RETURN(Catalog catalog, Catalog::Lock(write));
  ASSIGN_OR_RETURN(auto env, EnvironmentNamed(write, request.environment().name()));
  RETURN_IF_ERROR(CheckEtag(request.environment().etag(), env.resource.etag(), "the environment"));
  const bool was_closed = env.resource.require_access_key();
  RETURN_IF_ERROR(ApplyUpdate(request.update_mask(), request.environment(),
                              {"description", "config_address", "require_access_key",
                               "required_approvals", "undo_window", "strategy", "metrics"},
                              env.resource));
  // A mask that names it and gives no value means false, as for any other field.
  env.resource.set_require_access_key(env.resource.require_access_key());
  ASSIGN_OR_RETURN(env, catalog.Save(env));
  if (was_closed || !env.resource.require_access_key()) return env.resource;
  ASSIGN_OR_RETURN(const std::vector<std::string> apps, find_refused_apps(write.tx(), env));
  if (!apps.empty()) {
    env.resource.add_warnings(
        absl::StrCat("live clients of ", QuoteSome(apps),
                     " are refused until they have an access key, or their app is opened"));
  }
  return env.resource;
}

absl::StatusOr<google::protobuf::Empty> DeleteEnvironment(
    Write& write, const v1::DeleteEnvironmentRequest& request) {
  ASSIGN_OR_RETURN(Catalog catalog, Catalog::Lock(write));
  ASSIGN_OR_RETURN(const auto env, EnvironmentNamed(write, request.name()));
  write.SetAuditResource(env.name);
  RETURN_IF_ERROR(catalog.Remove(env, request.force()));
  return google::protobuf::Empty();
}

}  // namespace

void AddEnvironmentHandlers(Router& router, const RefusedAppsFinder& find_refused_apps) {
  router.AddAll(CreateEnvironment, GetEnvironment, ListEnvironmentPage, DeleteEnvironment);
  router.Add(UpdateEnvironment, find_refused_apps);
}

}  // namespace serin::admin
