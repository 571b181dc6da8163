#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/id.h"

namespace serin {

// As the parent in ListTokens, all users. Only an administrator has PERMISSION_ACCOUNT on it.
inline constexpr const char* kEveryUser = "users/*";

enum class NameKind : uint8_t {
  kEnvironment,          // envs/prod
  kApp,                  // apps/shop
  kNamespaceDefinition,  // apps/shop/namespaces/db
  kAppEnvironment,       // apps/shop/envs/prod
  kCluster,              // apps/shop/envs/prod/clusters/default
  kNamespace,            // apps/shop/envs/prod/clusters/default/namespaces/db
  kBranch,               // {namespace}/branches/gray
  kRelease,              // {namespace or branch}/releases/42
  kAccessKey,            // apps/shop/envs/prod/keys/1f0c9a2b7d3e
  kPipeline,             // apps/shop/pipelines/careful, or shared: pipelines/careful
  kGate,                 // apps/shop/gates/errors, or shared: gates/errors
  kStrategy,             // strategies/careful
  kRollout,              // apps/shop/envs/prod/rollouts/7
  kWorkload,             // apps/shop/envs/prod/workloads/web
  kChangeRequest,        // apps/shop/requests/7
  kFreeze,               // envs/prod/freezes/3
  kWebhook,              // webhooks/chat
  kUserGroup,            // groups/oncall
  kEndpoint,             // endpoints/prometheus
  kService,              // envs/prod/tenants/public/groups/DEFAULT_GROUP/services/orders
  kInstance,             // {service}/instances/10.0.0.7:8080:DEFAULT
  kUser,                 // users/ada
  kToken,                // users/ada/tokens/ci
};

// The name of anything in the management API. The parts that a kind does not have are empty.
struct ResourceName {
  static absl::StatusOr<ResourceName> Parse(absl::string_view text);
  // Also refuses a name of any other kind, showing what an accepted one looks like.
  static absl::StatusOr<ResourceName> Parse(absl::string_view text,
                                            std::initializer_list<NameKind> accepted);

  NameKind kind() const;

  // "apps/Shop/envs/prod", as spelled.
  std::string str() const;
  // str() in lower case: equal for equal names.
  std::string key() const;
  // The short form that the command line takes and messages use: "shop/prod/default/db@gray".
  std::string target() const;

  ResourceName AppEnvironment() const { return {.app = app, .env = env}; }
  // The namespace that this namespace, branch or release is in.
  ResourceName Namespace() const { return {.app = app, .env = env, .cluster = cluster, .ns = ns}; }
  // The service that this service or instance is, or is in.
  ResourceName Service() const {
    return {.env = env, .tenant = tenant, .group = group, .service = service};
  }
  ResourceName WithBranch(Id id) const;
  // 0 gives the namespace or branch that a release is in.
  ResourceName WithRelease(int64_t number) const;

  bool operator==(const ResourceName&) const = default;

  Id app;
  Id env;
  Id cluster;
  Id ns;
  Id branch;
  int64_t release = 0;
  Id access_key;
  Id pipeline;
  Id gate;
  Id strategy;
  int64_t rollout = 0;
  Id workload;
  int64_t request = 0;
  int64_t freeze = 0;
  Id webhook;
  Id endpoint;
  Id tenant;
  // A group of services or, if it is the only part, of users.
  Id group;
  Id service;
  Id instance;
  Id user;
  Id token;
};

}  // namespace serin
