#include "google/protobuf/empty.pb.h"

#include "admin-service/core/conventions.h"
#include "admin-service/identity/group_store.h"
#include "admin-service/identity/handlers.h"
#include "admin-service/identity/user_store.h"
#include "common/base/error.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

using UserNames = google::protobuf::RepeatedPtrField<std::string>;

absl::StatusOr<Id> GroupNamed(const std::string& text) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(text, {NameKind::kUserGroup}));
  return name.group;
}

absl::StatusOr<StoredUser> MemberNamed(Write& write, const std::string& text) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(text, {NameKind::kUser}));
  return FindUser(write.tx(), name.user);
}

absl::StatusOr<StoredGroup> LockGroup(Write& write, const Id& id) {
  write.SetAuditResource({.group = id});
  RETURN_IF_ERROR(LockUsers(write));
  return FindGroup(write.tx(), id);
}

absl::StatusOr<v1::Group> ChangeMembers(Write& write, const Id& id, const UserNames& add,
                                        const UserNames& remove) {
  RETURN_IF_ERROR(limits::CheckCount("members to change", add.size() + remove.size(),
                                     limits::kMembersPerGroup));
  ASSIGN_OR_RETURN(StoredGroup stored, LockGroup(write, id));
  for (const std::string& name : add) {
    ASSIGN_OR_RETURN(const StoredUser user, MemberNamed(write, name));
    RETURN_IF_ERROR(InsertMember(write, stored.id, user.id));
  }
  for (const std::string& name : remove) {
    ASSIGN_OR_RETURN(const StoredUser user, MemberNamed(write, name));
    ASSIGN_OR_RETURN(const bool removed, RemoveMember(write, stored.id, user.id));
    if (!removed) return Error(reasons::kNotFound, user.name.str(), " is not in group ", id.str());
  }
  RETURN_IF_ERROR(CheckAnAdministratorRemains(write));
  ASSIGN_OR_RETURN(stored, FindGroup(write.tx(), id));
  RETURN_IF_ERROR(limits::CheckCount("members of a group", stored.group.members_size(),
                                     limits::kMembersPerGroup));
  return stored.group;
}

absl::StatusOr<v1::Group> CreateGroup(Write& write, const v1::CreateGroupRequest& request) {
  ASSIGN_OR_RETURN(const Id id, Id::Parse(IdKind::kGroup, request.group_id()));
  RETURN_IF_ERROR(CheckTextFields(request));
  RETURN_IF_ERROR(InsertGroup(write, id, request.description()));
  return ChangeMembers(write, id, request.members(), {});
}

absl::StatusOr<v1::Group> GetGroup(Read& read, const v1::GetGroupRequest& request) {
  ASSIGN_OR_RETURN(const Id id, GroupNamed(request.name()));
  ASSIGN_OR_RETURN(const StoredGroup stored, FindGroup(read.tx(), id));
  return stored.group;
}

absl::StatusOr<v1::Group> ChangeGroupMembers(Write& write,
                                             const v1::ChangeGroupMembersRequest& request) {
  ASSIGN_OR_RETURN(const Id id, GroupNamed(request.name()));
  return ChangeMembers(write, id, request.add(), request.remove());
}

absl::StatusOr<google::protobuf::Empty> DeleteGroup(Write& write,
                                                    const v1::DeleteGroupRequest& request) {
  ASSIGN_OR_RETURN(const Id id, GroupNamed(request.name()));
  ASSIGN_OR_RETURN(const StoredGroup stored, LockGroup(write, id));
  RETURN_IF_ERROR(RemoveGroup(write, stored.id));
  RETURN_IF_ERROR(CheckAnAdministratorRemains(write));
  return google::protobuf::Empty();
}

}  // namespace

void AddGroupHandlers(Router& router) {
  router.AddAll(CreateGroup, GetGroup, ListGroups, ChangeGroupMembers, DeleteGroup);
}

}  // namespace serin::admin
