#pragma once

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "serin/v1/groups.pb.h"

namespace serin::admin {

struct StoredGroup {
  int64_t id = 0;
  v1::Group group;
};

absl::StatusOr<StoredGroup> FindGroup(db::Transaction& tx, const Id& name);
absl::StatusOr<v1::ListGroupsResponse> ListGroups(Read& read, const v1::ListGroupsRequest& request);

absl::Status InsertGroup(Write& write, const Id& name, const std::string& description);
absl::Status RemoveGroup(Write& write, int64_t id);

absl::Status InsertMember(Write& write, int64_t group_id, int64_t user_id);
// Returns whether the user was a member.
absl::StatusOr<bool> RemoveMember(Write& write, int64_t group_id, int64_t user_id);

}  // namespace serin::admin
