#pragma once

#include <memory>

#include "absl/status/status.h"

#include "config-service/protocols/nacos/backend.h"
#include "config-service/protocols/nacos/grpc/connection.h"
#include "config-service/protocols/nacos/grpc/responder.h"

namespace serin::config::nacos_api {

// A unary call on a connection that has been set up.
struct Request {
  Backend& backend;
  Connection& connection;
  const Message& message;
  // Each kind of request adds its signature.
  Credentials credentials;
  std::shared_ptr<Responder> responder;
};

// Each answers at once or later, or returns an error. In config_requests.cc:
absl::Status Answer(Request& request, const wire::ConfigQueryRequest& query);
absl::Status Answer(Request& request, const wire::ConfigBatchListenRequest& listen);
absl::Status Answer(Request& request, const wire::ConfigPublishRequest& publish);
absl::Status Answer(Request& request, const wire::ConfigRemoveRequest& remove);

// In naming_requests.cc:
absl::Status Answer(Request& request, const wire::InstanceRequest& change);
absl::Status Answer(Request& request, const wire::SubscribeServiceRequest& subscribe);
absl::Status Answer(Request& request, const wire::ServiceQueryRequest& query);
absl::Status Answer(Request& request, const wire::ServiceListRequest& list);

}  // namespace serin::config::nacos_api
