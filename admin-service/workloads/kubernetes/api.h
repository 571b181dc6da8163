#pragma once

#include <cstdint>
#include <stop_token>
#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "admin-service/workloads/kubernetes/clusters.h"
#include "admin-service/workloads/kubernetes/json.h"

namespace serin::admin::kube {

// All the kinds that Serin touches. deploy/kubernetes/rbac.yaml allows exactly what it does to
// each.
enum class Kind : uint8_t {
  kDeployment,
  kPod,
  kService,
  kAutoscaler,
  kDestinationRule,
  kVirtualService
};

// One Kubernetes namespace.
struct NamespaceRef {
  std::string ns;
  // Of networking.istio.io.
  std::string istio_version;
};

// An object with nothing but its type, name and namespace.
Json NewObject(Kind kind, const std::string& name, const NamespaceRef& namespace_ref);

// One write to an object. An update or a deletion applies only if the object has not changed since
// it was read.
struct ObjectWrite {
  enum class Verb : uint8_t { kCreate, kUpdate, kDelete };

  // `update VirtualService "shop"`.
  std::string Describe() const;

  Verb verb;
  Kind kind;
  Json object;
};

// A client for one namespace of an API server: no call can reach outside it. Not thread-safe.
//
// Fails with CLUSTER_UNREACHABLE if a retry may succeed, and otherwise with CLUSTER_REFUSED.
class Api {
 public:
  // No call goes on past `deadline`, or a stop.
  Api(Access access, NamespaceRef namespace_ref, absl::Time deadline, std::stop_token stop = {});

  // Null if there is none.
  absl::StatusOr<Json> Get(Kind kind, const std::string& name);
  absl::StatusOr<Json::array_t> List(Kind kind, const Labels& selector = {});
  // False on a conflict with another writer: the object must be read again. A deleted object stays
  // until all that it owns has gone.
  absl::StatusOr<bool> Apply(const ObjectWrite& write);

 private:
  struct Reply {
    int status;
    Json body;
  };

  std::string PathOf(Kind kind, const std::string& name) const;
  absl::StatusOr<Reply> Call(const char* method, const std::string& path, const Json& body = {});
  absl::Status Failure(Kind kind, absl::string_view action, const Reply& reply) const;

  Access access_;
  NamespaceRef namespace_ref_;
  absl::Time deadline_;
  std::stop_token stop_;
  outbound::Session session_;
};

}  // namespace serin::admin::kube
