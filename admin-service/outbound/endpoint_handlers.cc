#include "google/protobuf/empty.pb.h"

#include "admin-service/core/conventions.h"
#include "admin-service/outbound/endpoint_store.h"
#include "admin-service/outbound/handlers.h"

namespace serin::admin {
namespace {

absl::StatusOr<v1::Endpoint> CreateEndpoint(Write& write,
                                            const v1::CreateEndpointRequest& request) {
  ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kEndpoint, request.endpoint_id()));
  return InsertEndpoint(write, {.endpoint = id}, request.endpoint());
}

absl::StatusOr<v1::Endpoint> UpdateEndpoint(Write& write,
                                            const v1::UpdateEndpointRequest& request) {
  ASSIGN_OR_RETURN(const auto name,
                   ResourceName::Parse(request.endpoint().name(), {NameKind::kEndpoint}));
  ASSIGN_OR_RETURN(v1::Endpoint endpoint, LockEndpoint(write, name));
  RETURN_IF_ERROR(CheckEtag(request.endpoint().etag(), endpoint.etag(), Describe(name)));
  RETURN_IF_ERROR(ApplyUpdate(request.update_mask(), request.endpoint(),
                              {"url", "headers", "scope", "description"}, endpoint));
  return SaveEndpoint(write, name, endpoint);
}

absl::StatusOr<google::protobuf::Empty> DeleteEndpoint(Write& write,
                                                       const v1::DeleteEndpointRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kEndpoint}));
  RETURN_IF_ERROR(RemoveEndpoint(write, name));
  return google::protobuf::Empty();
}

}  // namespace

void AddEndpointHandlers(Router& router) {
  router.AddAll(CreateEndpoint, ListEndpoints, UpdateEndpoint, DeleteEndpoint);
}

}  // namespace serin::admin
