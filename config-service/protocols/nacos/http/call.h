#pragma once

#include <memory>
#include <optional>
#include <string>

#include "absl/status/status.h"

#include "common/net/http/message.h"
#include "config-service/protocols/nacos/backend.h"
#include "config-service/protocols/nacos/http/parameters.h"

namespace serin::config::nacos_api {

// A request to one of Nacos's routes, which answers it at once or later, or returns an error.
struct Call {
  Discovery& discovery() const { return backend.discovery; }
  Caller caller() const { return credentials.AsCaller(peer); }

  Backend& backend;
  // Without its body.
  http::Request request;
  Parameters parameters;
  std::optional<IpAddress> peer;
  Credentials credentials;
  std::shared_ptr<http::Reply> reply;
  int status_if_missing;
};

// In login.cc.
absl::Status SignIn(const Call& call);

// Configuration, in config_calls.cc and listener.cc.
absl::Status GetConfig(const Call& call);
absl::Status PublishConfig(const Call& call);
absl::Status RemoveConfig(const Call& call);
absl::Status ListenForConfigs(const Call& call);
// Whom the call is for. Its address is the one that a proxy in front gives, if any.
absl::StatusOr<NacosRequester> RequesterOf(const Call& call);

// What applications call of naming, in client_calls.cc. Each obeys the access keys.
absl::Status RegisterInstance(const Call& call);
absl::Status DeregisterInstance(const Call& call);
absl::Status UpdateOwnInstance(const Call& call);
absl::Status Beat(const Call& call);
absl::Status ListInstances(const Call& call);
absl::Status GetInstance(const Call& call);
absl::Status GetService(const Call& call);
absl::Status ListServices(const Call& call);

// What operators call, in operator_calls.cc. Each becomes one call at the portal, with the Serin
// token that it has.
absl::Status ReplaceOverlay(const Call& call);
absl::Status PatchOverlay(const Call& call);
absl::Status SetKeysOfBatch(const Call& call);
absl::Status ClearKeysOfBatch(const Call& call);
absl::Status SetHealth(const Call& call);
absl::Status CreateService(const Call& call);
absl::Status UpdateService(const Call& call);
absl::Status DeleteService(const Call& call);

}  // namespace serin::config::nacos_api
