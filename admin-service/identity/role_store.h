#pragma once

#include <cstdint>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "common/model/scope.h"
#include "serin/v1/access.pb.h"

// Users' grants and tokens' limits: both are roles on scopes.
namespace serin::admin {

using ScopedRoles = google::protobuf::RepeatedPtrField<v1::ScopedRole>;

struct RoleOnScope {
  // Refuses a missing role, and an administrator on less than everything.
  static absl::StatusOr<RoleOnScope> From(v1::Role role, const std::string& scope);

  v1::Role role;
  Scope scope;
};

// A user or a group.
struct Grantee {
  ResourceName name;
  int64_t id = 0;
};

// Includes the grants of the user's groups.
absl::StatusOr<ScopedRoles> GrantsOf(db::Transaction& tx, int64_t user_id);
absl::StatusOr<ScopedRoles> LimitsOf(db::Transaction& tx, int64_t token_id);

// NOT_FOUND if the scope names something that does not exist. A repeat changes nothing.
absl::Status InsertGrant(Write& write, const Grantee& grantee, const RoleOnScope& grant);
absl::Status InsertLimit(Write& write, int64_t token_id, const RoleOnScope& limit);
// Returns whether there was such a grant.
absl::StatusOr<bool> RemoveGrant(Write& write, const Grantee& grantee, const RoleOnScope& grant);

absl::StatusOr<v1::ListGrantsResponse> ListGrantPage(
    db::Transaction& tx, const v1::ListGrantsRequest& request,
    absl::FunctionRef<bool(const ResourceName& grantee, const Scope& scope)> wanted);

}  // namespace serin::admin
