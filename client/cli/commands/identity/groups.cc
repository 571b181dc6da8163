#include "client/cli/commands/commands.h"
#include "client/cli/commands/deletion.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/target.h"
#include "common/base/quote.h"
#include "serin/v1/groups.pb.h"

namespace serin::cli {
namespace {

std::string MembersText(const v1::Group& group) {
  return group.members().empty() ? "none" : DisplayNames(group.members());
}

absl::Status AddUserNames(const Arguments& args,
                          google::protobuf::RepeatedPtrField<std::string>& names) {
  for (const std::string& user : args.All("USER")) {
    ASSIGN_OR_RETURN(*names.Add(), UserName(user));
  }
  return absl::OkStatus();
}

absl::Status CallOnGroup(const rpc::Message& request, Invocation& run) {
  ASSIGN_OR_RETURN(const auto group, run.Call<v1::Group>(request));
  run.Report(group, Tabulate({{"Group:", LastId(group.name())},
                              {"Members:", MembersText(group)},
                              {"Description:", group.description()}}));
  return absl::OkStatus();
}

absl::Status CreateGroup(Invocation& run) {
  v1::CreateGroupRequest request;
  request.set_group_id(run.args().Text("GROUP"));
  request.set_description(run.args().Text("--description"));
  RETURN_IF_ERROR(AddUserNames(run.args(), *request.mutable_members()));
  return CallOnGroup(request, run);
}

absl::Status ShowGroup(Invocation& run) {
  v1::GetGroupRequest request;
  ASSIGN_OR_RETURN(*request.mutable_name(), GroupName(run.args().Text("GROUP")));
  return CallOnGroup(request, run);
}

template <bool kJoining>
absl::Status ChangeMembers(Invocation& run) {
  v1::ChangeGroupMembersRequest request;
  ASSIGN_OR_RETURN(*request.mutable_name(), GroupName(run.args().Text("GROUP")));
  RETURN_IF_ERROR(
      AddUserNames(run.args(), kJoining ? *request.mutable_add() : *request.mutable_remove()));
  return CallOnGroup(request, run);
}

absl::Status ListGroups(Invocation& run) {
  return run.ListAndReport(v1::ListGroupsRequest(), &v1::ListGroupsResponse::groups,
                           {"GROUP", "MEMBERS", "DESCRIPTION"}, [](const v1::Group& group) -> Row {
                             return {LastId(group.name()), Shorten(MembersText(group), 60),
                                     group.description()};
                           });
}

absl::Status DeleteGroup(Invocation& run) {
  ASSIGN_OR_RETURN(const std::string name, GroupName(run.args().Text("GROUP")));
  return Delete<v1::DeleteGroupRequest>(run, name, "group " + LastId(name), ", with its grants");
}

}  // namespace

Command GroupCommand() {
  const Parameter group = Positional("GROUP", "The group's name");
  const Parameter users = Repeated(Positional("USER", "A user's name"));
  return {.name = "group",
          .summary = "Manage groups of users, which roles can be granted to",
          .details =
              "Members have the group's roles. To give a group a role, name it as group:NAME:\n"
              "`serin grant add group:oncall --role releaser --on shop`.",
          .subcommands = {
              {.name = "create",
               .summary = "Add a group",
               .examples = {"serin group create oncall ada grace"},
               .parameters = {group, Optional(users), DescriptionOption()},
               .run = CreateGroup},
              {.name = "list",
               .summary = "List the groups",
               .examples = {"serin group list"},
               .run = ListGroups},
              {.name = "show",
               .summary = "Show a group and its members",
               .examples = {"serin group show oncall"},
               .parameters = {group},
               .run = ShowGroup},
              {.name = "add",
               .summary = "Add users to a group",
               .examples = {"serin group add oncall alan"},
               .parameters = {group, users},
               .run = ChangeMembers<true>},
              {.name = "remove",
               .summary = "Take users out of a group",
               .examples = {"serin group remove oncall ada"},
               .parameters = {group, users},
               .run = ChangeMembers<false>},
              {.name = "delete",
               .summary = "Delete a group, with its grants",
               .examples = {"serin group delete oncall"},
               .parameters = {group, YesFlag()},
               .run = DeleteGroup},
          }};
}

}  // namespace serin::cli
