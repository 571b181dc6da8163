#include "common/model/access/rights.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/strip.h"

#include "common/base/error.h"

namespace serin {
namespace {

constexpr uint32_t Bit(int permission) { return uint32_t{1} << permission; }

uint32_t PermissionsOf(v1::Role role) {
  constexpr uint32_t kViewer = Bit(v1::PERMISSION_BROWSE) | Bit(v1::PERMISSION_VIEW);
  constexpr uint32_t kEditor = kViewer | Bit(v1::PERMISSION_EDIT);
  constexpr uint32_t kReleaser = kViewer | Bit(v1::PERMISSION_RELEASE);
  constexpr uint32_t kOwner = kEditor | kReleaser | Bit(v1::PERMISSION_MANAGE);
  switch (role) {
    case v1::ROLE_VIEWER:
      return kViewer;
    case v1::ROLE_EDITOR:
      return kEditor;
    case v1::ROLE_RELEASER:
      return kReleaser;
    case v1::ROLE_OWNER:
      return kOwner;
    case v1::ROLE_ADMINISTRATOR:
      return kOwner | Bit(v1::PERMISSION_ADMINISTER) | Bit(v1::PERMISSION_REVEAL) |
             Bit(v1::PERMISSION_EMERGENCY);
    case v1::ROLE_REVEALER:
      return kViewer | Bit(v1::PERMISSION_REVEAL);
    case v1::ROLE_RESPONDER:
      return kReleaser | Bit(v1::PERMISSION_EMERGENCY);
    default:
      return 0;
  }
}

std::string WhatItTakes(v1::Permission permission, const Scope& scope, const Id& account) {
  const std::string where = scope == Scope{} ? " on every app" : " on " + scope.target();
  switch (permission) {
    case v1::PERMISSION_BROWSE:
      return "a role" + where;
    case v1::PERMISSION_VIEW:
      return "the viewer role" + where;
    case v1::PERMISSION_EDIT:
      return "the editor role" + where;
    case v1::PERMISSION_RELEASE:
      return "the releaser role" + where;
    case v1::PERMISSION_MANAGE:
      return "the owner role" + where;
    case v1::PERMISSION_REVEAL:
      return "the revealer role" + where;
    case v1::PERMISSION_EMERGENCY:
      return "the responder role" + where;
    case v1::PERMISSION_ACCOUNT:
      return "a token of " + account.str() + "'s without limits, or the administrator role";
    default:
      return "the administrator role";
  }
}

}  // namespace

Rights::Rights(const v1::Caller& caller) : limited_(caller.token().limited()) {
  if (const auto name = ResourceName::Parse(caller.user()); name.ok()) user_ = name->user;
  const auto permissions_in = [](const auto& roles) {
    std::vector<ScopedPermissions> held;
    for (const v1::ScopedRole& role : roles) {
      const absl::StatusOr<Scope> scope = Scope::Parse(role.scope());
      if (scope.ok()) held.push_back({PermissionsOf(role.role()), *scope});
    }
    return held;
  };
  granted_ = permissions_in(caller.roles());
  if (!limited_) {
    effective_ = granted_;
    return;
  }
  for (const ScopedPermissions& limit : permissions_in(caller.token().limits())) {
    for (const ScopedPermissions& grant : granted_) {
      if (const std::optional<Scope> both = grant.scope.Intersect(limit.scope)) {
        effective_.push_back({grant.permissions & limit.permissions, *both});
      }
    }
  }
}

bool Rights::Allows(v1::Permission permission, const Scope& scope, const Id& account) const {
  return Permits(effective_, limited_, permission, scope, account);
}

bool Rights::Permits(const std::vector<ScopedPermissions>& held, bool limited,
                     v1::Permission permission, const Scope& scope, const Id& account) const {
  if (user_.empty()) return false;
  if (permission == v1::PERMISSION_SIGNED_IN) return true;
  if (permission == v1::PERMISSION_ACCOUNT) {
    if (!limited && account == user_) return true;
    permission = v1::PERMISSION_ADMINISTER;
  }
  return std::ranges::any_of(held, [&](const ScopedPermissions& scoped) {
    if ((scoped.permissions & Bit(permission)) == 0) return false;
    return permission == v1::PERMISSION_BROWSE ? scoped.scope.Intersect(scope).has_value()
                                               : scoped.scope.Covers(scope);
  });
}

absl::Status Rights::Require(v1::Permission permission, const Scope& scope,
                             const Id& account) const {
  if (Allows(permission, scope, account)) return absl::OkStatus();
  const bool user_may = Permits(granted_, /*limited=*/false, permission, scope, account);
  return Error(reasons::kPermissionDenied, "permission denied for ", user_.str(),
               user_may ? " with this token's limits" : "", ": this needs ",
               WhatItTakes(permission, scope, account));
}

bool Rights::Includes(v1::Role role, const Scope& scope) const {
  for (int permission = 0; permission <= v1::Permission_MAX; ++permission) {
    const bool in_role = (PermissionsOf(role) & Bit(permission)) != 0;
    if (in_role && !Allows(static_cast<v1::Permission>(permission), scope)) return false;
  }
  return true;
}

std::string RoleName(v1::Role role) {
  return absl::AsciiStrToLower(absl::StripPrefix(v1::Role_Name(role), "ROLE_"));
}

v1::Role RoleNamed(absl::string_view name) {
  v1::Role role = v1::ROLE_UNSPECIFIED;
  v1::Role_Parse("ROLE_" + absl::AsciiStrToUpper(name), &role);
  return role;
}

}  // namespace serin
