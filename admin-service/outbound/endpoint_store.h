#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "common/net/client/http_call.h"
#include "serin/v1/endpoints.pb.h"

// Endpoints: the outside URLs that gates, stages and webhooks may call. An endpoint's URL and
// headers are stored encrypted.
namespace serin::admin {

// A request with the URL and headers of endpoint `id`, if `user` may use it. `user` is a rollout's
// target, or an app, which may use an endpoint that any part of it may. NOT_FOUND lists the
// endpoints that `user` can use.
absl::StatusOr<outbound::Request> RequestTo(db::Transaction& tx, const std::string& id,
                                            const ResourceName& user);

// The endpoint with its URL and headers, which must not leave the service.
absl::StatusOr<v1::Endpoint> FindEndpoint(db::Transaction& tx, const ResourceName& name);
absl::StatusOr<v1::Endpoint> LockEndpoint(Write& write, const ResourceName& name);

// Writes check the fields, and return the endpoint without its URL and headers.
absl::StatusOr<v1::Endpoint> InsertEndpoint(Write& write, const ResourceName& name,
                                            const v1::Endpoint& fields);
absl::StatusOr<v1::Endpoint> SaveEndpoint(Write& write, const ResourceName& name,
                                          const v1::Endpoint& fields);

absl::StatusOr<v1::ListEndpointsResponse> ListEndpoints(Read& read,
                                                        const v1::ListEndpointsRequest& request);
absl::Status RemoveEndpoint(Write& write, const ResourceName& name);

}  // namespace serin::admin
