#include "admin-service/identity/user_store.h"
#include "admin-service/operations/handlers.h"
#include "admin-service/operations/imports/import.h"

namespace serin::admin::imports {
namespace {

template <typename Thing>
absl::Status ImportAll(Import& import, const google::protobuf::RepeatedPtrField<Thing>& things) {
  for (const Thing& thing : things) RETURN_IF_ERROR(ImportResource(import, thing));
  return absl::OkStatus();
}

absl::StatusOr<v1::ImportDataResponse> ImportData(Write& write,
                                                  const v1::ImportDataRequest& request,
                                                  const Publisher& publisher) {
  ASSIGN_OR_RETURN(Catalog catalog, Catalog::Lock(write));
  const bool has_people =
      !request.users().empty() || !request.tokens().empty() || !request.grants().empty();
  if (has_people) RETURN_IF_ERROR(LockUsers(write));
  Import import{write, catalog, publisher, request};
  RETURN_IF_ERROR(ImportAll(import, request.users()));
  RETURN_IF_ERROR(ImportAll(import, request.tokens()));
  RETURN_IF_ERROR(ImportAll(import, request.apps()));
  RETURN_IF_ERROR(ImportAll(import, request.definitions()));
  RETURN_IF_ERROR(ImportAll(import, request.clusters()));
  RETURN_IF_ERROR(ImportAccessKeys(import));
  RETURN_IF_ERROR(ImportAll(import, request.nacos_bindings()));
  RETURN_IF_ERROR(ImportAll(import, request.namespaces()));
  RETURN_IF_ERROR(ImportAll(import, request.grants()));
  RETURN_IF_ERROR(ImportAll(import, request.nacos_users()));
  RETURN_IF_ERROR(ImportAll(import, request.services()));
  if (has_people) RETURN_IF_ERROR(CheckAnAdministratorRemains(write));
  // A plan that passes must be one that can be carried out.
  RETURN_IF_ERROR(CheckClearance(write.tx(), write.effects(), write.clearance().kind));
  return std::move(import.response);
}

}  // namespace

void AddHandler(Router& router, const Publisher& publisher) { router.Add(ImportData, publisher); }

}  // namespace serin::admin::imports
