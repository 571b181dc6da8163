#include "portal-service/gateway/gateway.h"

#include <utility>

#include "common/status/macros.h"

namespace serin::portal {

absl::StatusOr<Gateway> Gateway::Create(const AdminClient& admin,
                                        const std::vector<const rpc::Method*>& methods) {
  Gateway gateway(admin);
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
                                          ParseRequest parse, absl::Time deadline) const {
  ASSIGN_OR_RETURN(const Principal principal, Authenticate(credential, deadline));
  ASSIGN_OR_RETURN(const std::unique_ptr<rpc::Message> request, parse());
  return CallAs(principal, method, *request, deadline);
}

absl::StatusOr<std::string> Gateway::CallAs(const Principal& principal, const rpc::Method& method,
                                            const rpc::Message& request,
                                            absl::Time deadline) const {
  const Policy& policy = policies_.at(&method);
  const absl::Status allowed = policy.Check(principal.rights, request);
  if (absl::IsPermissionDenied(allowed)) {
    admin_->RecordRefusal(principal, method, policy.ResourceIn(request), allowed);
  }
  RETURN_IF_ERROR(allowed);
  // The message that was checked goes on, not the caller's bytes.
  return admin_->Forward(principal, method, request, deadline);
}

}  // namespace serin::portal
