#include "portal-service/auth/admin_client.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/time/clock.h"

#include "common/base/error.h"
#include "common/base/runtime/log.h"
#include "common/net/rpc/internal_headers.h"

namespace serin::portal {
namespace {

// A caller must not mistake trouble between the services for a fault in their own token.
absl::Status AsSeenByCaller(const absl::Status& status) {
  if (HasReason(status, reasons::kServiceCredential)) {
    return Error(reasons::kAdminUnavailable, "the admin service refuses this portal's credential");
  }
  if (absl::IsUnavailable(status) && ReasonOf(status).empty()) {
    return Error(reasons::kAdminUnavailable,
                 "the portal cannot reach the admin service; clients are still being served");
  }
  return status;
}

}  // namespace

AdminClient::AdminClient(const std::string& address, const std::string& credential,
                         const dial::Tls& tls)
    : admin_(address, {{rpc::kServiceCredentialHeader, credential}}, tls) {}

absl::StatusOr<Principal> AdminClient::Authenticate(const Credential& credential,
                                                    absl::Time deadline) const {
  constexpr absl::string_view kScheme = "Bearer ";
  const absl::string_view authorization = credential.authorization;
  internal::v1::AuthenticateRequest request;
  request.set_on_behalf_of(credential.on_behalf_of);
  if (!credential.session.empty()) {
    request.set_session_secret(credential.session);
  } else if (absl::StartsWithIgnoreCase(authorization, kScheme) &&
             std::ranges::all_of(authorization, absl::ascii_isprint)) {
    request.set_token_secret(
        std::string(absl::StripAsciiWhitespace(authorization.substr(kScheme.size()))));
  } else {
    return Error(reasons::kUnauthenticated, "send a token as `authorization: Bearer TOKEN`");
  }
  const auto bearer =
      admin_.Call<internal::v1::AuthenticateResponse>(request, deadline - absl::Now());
  if (!bearer.ok()) return AsSeenByCaller(bearer.status());
  return Principal{bearer->identity(), Rights(bearer->caller()),
                   bearer->caller().token().open_api_rate_limit()};
}

absl::StatusOr<std::string> AdminClient::SignIn(const internal::v1::SignInRequest& request) const {
  const auto response = admin_.Call<internal::v1::SignInResponse>(request);
  if (!response.ok()) return AsSeenByCaller(response.status());
  return response->session_secret();
}

absl::Status AdminClient::SignOut(const std::string& session) const {
  internal::v1::SignOutRequest request;
  request.set_session_secret(session);
  return AsSeenByCaller(admin_.Call<google::protobuf::Empty>(request).status());
}

absl::StatusOr<std::string> AdminClient::Forward(const Principal& principal,
                                                 const rpc::Method& method,
                                                 const rpc::Message& request,
                                                 absl::Time deadline) const {
  absl::StatusOr<std::string> reply =
      admin_.CallRaw(method, request.SerializeAsString(),
                     {{rpc::kCallerHeader, principal.identity.SerializeAsString()}}, deadline);
  if (!reply.ok()) return AsSeenByCaller(reply.status());
  return reply;
}

void AdminClient::RecordRefusal(const Principal& principal, const rpc::Method& method,
                                const std::string& resource, const absl::Status& refusal) const {
  internal::v1::RecordRefusalRequest request;
  *request.mutable_identity() = principal.identity;
  request.set_method(method.full_name());
  request.set_resource(resource);
  request.set_message(std::string(refusal.message()));
  // Ignores the caller's deadline, since a short one would keep a refusal out of the audit trail.
  const absl::Status status =
      admin_.Call<google::protobuf::Empty>(request, absl::Seconds(5)).status();
  LOG_IF(WARNING, !status.ok()) << "cannot audit a refusal of " << method.full_name() << " for "
                                << principal.identity.user() << ": " << status.message();
}

absl::Status AdminClient::Check() const {
  const absl::Status status = admin_
                                  .Call<internal::v1::AuthenticateResponse>(
                                      internal::v1::AuthenticateRequest(), absl::Seconds(2))
                                  .status();
  if (HasReason(status, reasons::kUnauthenticated)) return absl::OkStatus();
  // Unlike a caller, whoever reads the log needs gRPC's own words, as for a failed handshake.
  return ReasonOf(status).empty() ? Prefixed("cannot reach the admin service", status)
                                  : AsSeenByCaller(status);
}

}  // namespace serin::portal
