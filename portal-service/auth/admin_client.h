#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "common/model/access/rights.h"
#include "common/net/rpc/channel.h"
#include "portal-service/auth/credential.h"
#include "serin/internal/v1/portal.pb.h"

namespace serin::portal {

// Someone who has shown a valid token.
struct Principal {
  internal::v1::Identity identity;
  Rights rights;
  int open_api_rate_limit = 0;
};

// The portal's connection to the admin service. Thread-safe.
class AdminClient {
 public:
  AdminClient(const std::string& address, const std::string& credential, const dial::Tls& tls = {});

  // Nothing is cached, so a revoked token or role stops working at once on every portal.
  absl::StatusOr<Principal> Authenticate(const Credential& credential, absl::Time deadline) const;

  // Returns the new session's secret.
  absl::StatusOr<std::string> SignIn(const internal::v1::SignInRequest& request) const;
  absl::Status SignOut(const std::string& session) const;

  // Makes a management call for `principal`. Nothing else of the original call is passed on.
  absl::StatusOr<std::string> Forward(const Principal& principal, const rpc::Method& method,
                                      const rpc::Message& request, absl::Time deadline) const;

  // Has the admin service audit a call that never reached it.
  void RecordRefusal(const Principal& principal, const rpc::Method& method,
                     const std::string& resource, const absl::Status& refusal) const;

  // OK if the admin service accepts this portal and can reach its database.
  absl::Status Check() const;

 private:
  rpc::Channel admin_;
};

}  // namespace serin::portal
