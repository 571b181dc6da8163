#include "portal-service/gateway/gateway.h"

#include <tuple>
#include <utility>

#include "absl/time/clock.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/runtime/call_log.h"
#include "common/base/runtime/request_meter.h"
#include "common/net/rpc/request.h"
#include "common/net/rpc/request_id.h"

namespace serin::portal {
namespace {

// A Nacos user has no roles, so the method's handler checks their permissions.
absl::Status CheckIsForNacosUsers(const rpc::Method& method) {
  if (IsForNacosUsers(method)) return absl::OkStatus();
  return Error(reasons::kPermissionDenied,
               "permission denied: a Nacos user may only publish and remove Nacos's configs");
}

}  // namespace

absl::StatusOr<Gateway> Gateway::Create(const AdminClient& admin,
                                        const std::vector<const rpc::Method*>& methods,
                                        int64_t calls_per_second) {
  Gateway gateway(admin, calls_per_second);
  for (const rpc::Method* method : methods) {
    ASSIGN_OR_RETURN(Policy policy, Policy::Of(*method));
    gateway.policies_.emplace(method, std::move(policy));
    gateway.methods_.emplace(rpc::PathOf(*method), method);
  }
  return gateway;
}

const rpc::Method* Gateway::MethodAt(absl::string_view path) const {
  const auto found = methods_.find(path);
  return found == methods_.end() ? nullptr : found->second;
}

absl::StatusOr<std::string> Gateway::Call(const rpc::Method& method, const Credential& credential,
                                          Receive receive, absl::Time deadline,
                                          net::InFlight::Permit& reply_slot) const {
  ASSIGN_OR_RETURN(const Principal principal, Authenticate(credential, deadline));
  const std::string& user = principal.identity.user();
  ASSIGN_OR_RETURN(std::string bytes, receive(user));
  ASSIGN_OR_RETURN(const rpc::Request request,
                   rpc::ParseWithinBudget(*in_flight_, user, method, bytes, deadline));
  std::string().swap(bytes);
  return CallAs(principal, method, *request.message, deadline, reply_slot);
}

absl::StatusOr<Principal> Gateway::Authenticate(const Credential& credential,
                                                absl::Time deadline) const {
  absl::StatusOr<Principal> principal = admin_->Authenticate(credential, deadline);
  if (metrics::OutcomeOf(principal.status()) == metrics::Outcome::kFailed) {
    LogCall({.request_id = rpc::RequestId::Current(), .method = "authentication"},
            principal.status());
  }
  return principal;
}

absl::StatusOr<std::string> Gateway::CallAs(const Principal& principal, const rpc::Method& method,
                                            const rpc::Message& request, absl::Time deadline,
                                            net::InFlight::Permit& reply_slot) const {
  const internal::v1::Identity& caller = principal.identity;
  const int64_t token_id = caller.token_id();
  if (!rate_limiter_->Admit(std::tie(caller.nacos_environment(), caller.user(), token_id),
                            calls_per_second_, absl::Now())) {
    return Error(reasons::kRateLimited, "the limit is ", calls_per_second_,
                 " calls a second for each token; try again in a second");
  }
  ASSIGN_OR_RETURN(const auto admitted, in_flight_->AdmitCall(caller.user(), IsUrgent(method)));
  absl::StatusOr<std::string> reply =
      CheckAndForward(principal, method, request, deadline, reply_slot);
  if (rpc::IsWorthLogging(method, reply.status())) {
    LogCall({rpc::RequestId::Current(), caller.user(), method.full_name(),
             policies_.at(&method).ResourceIn(request)},
            reply.status());
  }
  return reply;
}

absl::StatusOr<std::string> Gateway::CheckAndForward(const Principal& principal,
                                                     const rpc::Method& method,
                                                     const rpc::Message& request,
                                                     absl::Time deadline,
                                                     net::InFlight::Permit& reply_slot) const {
  const Policy& policy = policies_.at(&method);
  const absl::Status allowed = principal.identity.nacos_user().empty()
                                   ? policy.Check(principal.rights, request)
                                   : CheckIsForNacosUsers(method);
  if (absl::IsPermissionDenied(allowed)) {
    admin_->RecordRefusal(principal, method, policy.ResourceIn(request), allowed);
  }
  RETURN_IF_ERROR(allowed);
  if (reply_slot == nullptr && HasLargeReply(method)) {
    ASSIGN_OR_RETURN(reply_slot, in_flight_->AwaitReplySlot(principal.identity.user(), deadline));
  }
  // The message that was checked goes on, not the caller's bytes.
  return admin_->Forward(principal, method, request, deadline);
}

}  // namespace serin::portal
