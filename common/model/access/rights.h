#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/status.h"

#include "common/model/scope.h"
#include "serin/v1/access.pb.h"
#include "serin/v1/authorization.pb.h"

namespace serin {

// What a caller may do: their user's roles, cut down to their token's limits. Allows is the one
// function that decides, for the portal's checks and for the admin service's lists alike.
class Rights {
 public:
  explicit Rights(const v1::Caller& caller);

  // `account` is the user whom the resource belongs to, for PERMISSION_ACCOUNT.
  bool Allows(v1::Permission permission, const Scope& scope, const Id& account = {}) const;

  // OK if Allows is true. Otherwise PERMISSION_DENIED, saying which role is missing, and whether
  // only the token's limits are in the way.
  absl::Status Require(v1::Permission permission, const Scope& scope, const Id& account = {}) const;

  // Whether the caller has every permission of `role` on all of `scope`.
  bool Includes(v1::Role role, const Scope& scope) const;

 private:
  struct ScopedPermissions {
    uint32_t permissions;  // A bit for each v1::Permission.
    Scope scope;
  };

  bool Permits(const std::vector<ScopedPermissions>& held, bool limited, v1::Permission permission,
               const Scope& scope, const Id& account) const;

  Id user_;
  bool limited_;
  // The user's permissions, and what the token's limits leave of them.
  std::vector<ScopedPermissions> granted_;
  std::vector<ScopedPermissions> effective_;
};

// "viewer", "editor" and so on: how messages and the database spell a role.
std::string RoleName(v1::Role role);
// ROLE_UNSPECIFIED for any other text.
v1::Role RoleNamed(absl::string_view name);

}  // namespace serin
