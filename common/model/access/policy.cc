#include "common/model/access/policy.h"

#include <algorithm>

#include "absl/strings/match.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/resource_name.h"

namespace serin {

absl::StatusOr<Policy> Policy::Of(const rpc::Method& method) {
  const auto unusable = [&method](absl::string_view why) {
    return absl::InternalError(absl::StrCat(method.full_name(), " ", why));
  };
  if (method.client_streaming() || method.server_streaming()) {
    return unusable("streams, and the portal checks only unary calls");
  }
  Policy policy;
  for (const v1::Requirement& requirement : method.options().GetRepeatedExtension(v1::needs)) {
    if (requirement.permission() == v1::PERMISSION_UNSPECIFIED) {
      return unusable("has a `needs` option with no permission");
    }
    Need& need = policy.needs_.emplace_back(Need{requirement});
    if (!requirement.resource().empty()) {
      ASSIGN_OR_RETURN(need.resource,
                       rpc::FieldPath::Find(*method.input_type(), requirement.resource()));
    }
  }
  if (std::ranges::all_of(policy.needs_, [](const Need& n) { return n.requirement.if_set(); })) {
    return unusable("declares no permission that always applies; give it a `needs` option");
  }
  return policy;
}

absl::Status Policy::Check(const Rights& rights, const rpc::Message& request) const {
  for (const Need& need : needs_) RETURN_IF_ERROR(CheckOne(need, rights, request));
  return absl::OkStatus();
}

absl::Status Policy::CheckOne(const Need& need, const Rights& rights, const rpc::Message& request) {
  const v1::Permission permission = need.requirement.permission();
  if (!need.resource) return rights.Require(permission, Scope{});
  const std::string resource = need.resource->Read(request);
  if (resource.empty()) {
    if (need.requirement.if_set()) return absl::OkStatus();
    return Error(reasons::kInvalidName, "the field ", need.requirement.resource(), " is required");
  }
  ASSIGN_OR_RETURN(const PermissionTarget subject, PermissionTarget::Parse(resource));
  return rights.Require(permission, subject.scope, subject.account);
}

absl::StatusOr<PermissionTarget> PermissionTarget::Parse(const std::string& text) {
  if (text.empty() || text == kEveryUser) return PermissionTarget();
  // A service's name can have one too.
  if (absl::StartsWith(text, "apps/") && absl::StrContains(text, '*')) {
    ASSIGN_OR_RETURN(const Scope scope, Scope::Parse(text));
    return PermissionTarget{scope};
  }
  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(text));
  return PermissionTarget{Scope::Of(name), name.user};
}

bool IsUrgent(const rpc::Method& method) { return method.options().GetExtension(v1::urgent); }
bool IsLarge(const rpc::Method& method) { return method.options().GetExtension(v1::large); }
bool HasLargeReply(const rpc::Method& method) {
  return method.options().GetExtension(v1::large_reply);
}

bool IsForNacosUsers(const rpc::Method& method) {
  return method.options().GetExtension(v1::for_nacos_users);
}

std::string Policy::AppIn(const rpc::Message& request) const {
  const absl::StatusOr<PermissionTarget> subject = PermissionTarget::Parse(ResourceIn(request));
  return subject.ok() ? subject->scope.app.key() : "";
}

std::string Policy::ResourceIn(const rpc::Message& request) const {
  const std::optional<rpc::FieldPath>& resource = needs_.front().resource;
  return resource ? resource->Read(request) : "";
}

}  // namespace serin
