#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

#include "common/access/policy.h"
#include "common/net/rate_limiter.h"
#include "portal-service/auth/admin_client.h"

namespace serin::portal {

// The one path of a management call, whichever protocol brought it: authenticate, check the
// method's declared permissions, forward. It knows the methods only by their descriptors.
class Gateway {
 public:
  using ParseRequest = absl::FunctionRef<absl::StatusOr<std::unique_ptr<rpc::Message>>()>;

  // For each token, and for each user's console sessions together.
  static constexpr uint32_t kDefaultCallsPerSecond = 2'000;

  // Fails if any of `methods` does not declare its permissions. `admin` must outlive the gateway.
  static absl::StatusOr<Gateway> Create(const AdminClient& admin,
                                        const std::vector<const rpc::Method*>& methods,
                                        int64_t calls_per_second = kDefaultCallsPerSecond);

  // Takes a path like "/serin.v1.ReleaseService/Publish". Null if there is no such method.
  const rpc::Method* MethodAt(absl::string_view path) const;

  // Returns the serialized reply. `parse` runs only once the caller is known.
  absl::StatusOr<std::string> Call(const rpc::Method& method, const Credential& credential,
                                   ParseRequest parse, absl::Time deadline) const;

  // Its two halves, for a route that makes several calls.
  absl::StatusOr<Principal> Authenticate(const Credential& credential, absl::Time deadline) const;
  absl::StatusOr<std::string> CallAs(const Principal& principal, const rpc::Method& method,
                                     const rpc::Message& request, absl::Time deadline) const;

 private:
  Gateway(const AdminClient& admin, int64_t calls_per_second)
      : admin_(&admin), calls_per_second_(calls_per_second) {}

  absl::StatusOr<std::string> CheckAndForward(const Principal& principal, const rpc::Method& method,
                                              const rpc::Message& request,
                                              absl::Time deadline) const;

  const AdminClient* admin_;
  int64_t calls_per_second_;
  std::unique_ptr<net::RateLimiter> rate_limiter_ = std::make_unique<net::RateLimiter>();
  absl::flat_hash_map<std::string, const rpc::Method*> methods_;
  absl::flat_hash_map<const rpc::Method*, Policy> policies_;
};

}  // namespace serin::portal
