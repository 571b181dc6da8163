#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

#include "common/model/access/policy.h"
#include "common/net/server/in_flight.h"
#include "common/net/server/rate_limiter.h"
#include "portal-service/auth/admin_client.h"

namespace serin::portal {

// The one path of a management call, whichever protocol brought it: authenticate, check the
// method's declared permissions, forward. It knows the methods only by their descriptors.
class Gateway {
 public:
  // Gives the serialized request, once its user is known.
  using Receive = absl::FunctionRef<absl::StatusOr<std::string>(const std::string& user)>;

  // The rate limit for each token, and for each user's console sessions together.
  static constexpr uint32_t kDefaultCallsPerSecond = 2'000;

  // Fails if any of `methods` does not declare its permissions. `admin` must outlive the gateway.
  static absl::StatusOr<Gateway> Create(const AdminClient& admin,
                                        const std::vector<const rpc::Method*>& methods,
                                        int64_t calls_per_second = kDefaultCallsPerSecond);

  // Takes a path like "/serin.v1.ReleaseService/Publish". Null if there is no such method.
  const rpc::Method* MethodAt(absl::string_view path) const;

  // Returns the serialized reply. If that may be large, it first waits for a `reply_slot`, unless
  // that is held already. Keep the slot until the reply is ready to be sent.
  absl::StatusOr<std::string> Call(const rpc::Method& method, const Credential& credential,
                                   Receive receive, absl::Time deadline,
                                   net::InFlight::Permit& reply_slot) const;

  // The two halves of Call, for a route that makes several calls.
  absl::StatusOr<Principal> Authenticate(const Credential& credential, absl::Time deadline) const;
  absl::StatusOr<std::string> CallAs(const Principal& principal, const rpc::Method& method,
                                     const rpc::Message& request, absl::Time deadline,
                                     net::InFlight::Permit& reply_slot) const;

  // For the protocols, which reserve memory for a request before they read it.
  net::InFlight& in_flight() const { return *in_flight_; }

 private:
  Gateway(const AdminClient& admin, int64_t calls_per_second)
      : admin_(&admin), calls_per_second_(calls_per_second) {}

  absl::StatusOr<std::string> CheckAndForward(const Principal& principal, const rpc::Method& method,
                                              const rpc::Message& request, absl::Time deadline,
                                              net::InFlight::Permit& reply_slot) const;

  const AdminClient* admin_;
  int64_t calls_per_second_;
  std::unique_ptr<net::RateLimiter> rate_limiter_ = std::make_unique<net::RateLimiter>();
  std::unique_ptr<net::InFlight> in_flight_ = std::make_unique<net::InFlight>();
  absl::flat_hash_map<std::string, const rpc::Method*> methods_;
  absl::flat_hash_map<const rpc::Method*, Policy> policies_;
};

}  // namespace serin::portal
