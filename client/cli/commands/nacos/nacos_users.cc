#include <algorithm>

#include "absl/strings/str_join.h"
#include "google/protobuf/empty.pb.h"

#include "client/cli/commands/guarded.h"
#include "client/cli/commands/nacos/nacos.h"
#include "client/cli/commands/parameters.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/nacos/users.h"

namespace serin::cli {
namespace {

using NacosPermission = v1::NacosUser::Permission;

absl::StatusOr<std::string> NacosUserNameOf(const Arguments& args) {
  if (args.Has("USER") == args.Has("--anonymous"))
    return Error(reasons::kInvalidField, "give either a user's name or --anonymous");
  return args.Has("USER") ? args.Text("USER") : std::string(nacos::kAnonymous);
}

absl::StatusOr<v1::NacosUser> NacosUserOf(const Arguments& args) {
  v1::NacosUser user;
  ASSIGN_OR_RETURN(*user.mutable_user(), NacosUserNameOf(args));
  const auto on = [&user](const std::string& resource) -> NacosPermission& {
    auto& all = *user.mutable_permissions();
    const auto found = std::ranges::find(all, resource, &NacosPermission::resource);
    if (found != all.end()) return *found;
    all.Add()->set_resource(resource);
    return *all.rbegin();
  };
  for (const std::string& resource : args.All("--read")) on(resource).set_read(true);
  for (const std::string& resource : args.All("--write")) on(resource).set_write(true);
  return user;
}

std::string NacosUserText(const std::string& user) {
  return user == nacos::kAnonymous ? "the anonymous Nacos user" : "Nacos user " + Quote(user);
}

std::string ResourcesWith(bool (NacosPermission::*right)() const, const v1::NacosUser& user) {
  std::vector<std::string> resources;
  for (const NacosPermission& permission : user.permissions()) {
    if ((permission.*right)()) resources.push_back(permission.resource());
  }
  return resources.empty() ? "-" : absl::StrJoin(resources, " ");
}

absl::Status ListNacosUsers(Invocation& run) {
  v1::ListNacosUsersRequest request;
  ASSIGN_OR_RETURN(*request.mutable_parent(), EnvironmentName(run.args().Text("ENV")));
  return run.ListAndReport(request, &v1::ListNacosUsersResponse::users, {"USER", "READ", "WRITE"},
                           [](const v1::NacosUser& user) -> Row {
                             return {user.user(), ResourcesWith(&NacosPermission::read, user),
                                     ResourcesWith(&NacosPermission::write, user)};
                           });
}

absl::Status CreateNacosUser(Invocation& run) {
  v1::CreateNacosUserRequest request;
  ASSIGN_OR_RETURN(*request.mutable_parent(), EnvironmentName(run.args().Text("ENV")));
  ASSIGN_OR_RETURN(*request.mutable_user(), NacosUserOf(run.args()));
  const std::string who = NacosUserText(request.user().user());
  if (run.args().Has("--dry-run") || request.user().user() == nacos::kAnonymous) {
    return ChangeAndReport<v1::CreateNacosUserResponse>(run, request, "Created " + who + ".",
                                                        "Would create " + who + ".");
  }
  ASSIGN_OR_RETURN(const auto created, run.Call<v1::CreateNacosUserResponse>(request));
  if (created.password().empty()) {
    return absl::DataLossError(
        who + " was created, but the reply with the password was lost; delete the user and retry");
  }
  run.Report(created, created.password());
  run.Note("Created ", who, ". The password is shown only now.");
  return absl::OkStatus();
}

absl::Status UpdateNacosUser(Invocation& run) {
  v1::UpdateNacosUserRequest request;
  ASSIGN_OR_RETURN(*request.mutable_parent(), EnvironmentName(run.args().Text("ENV")));
  ASSIGN_OR_RETURN(*request.mutable_user(), NacosUserOf(run.args()));
  if (request.user().permissions().empty() != run.args().Has("--no-permissions")) {
    return Error(reasons::kInvalidField, "give all the permissions that the user is to have with ",
                 "--read and --write, or else --no-permissions");
  }
  const std::string what = "the permissions of " + NacosUserText(request.user().user());
  return ChangeAndReport<v1::NacosUser>(run, request, "Replaced " + what + ".",
                                        "Would replace " + what + ".");
}

absl::Status DeleteNacosUser(Invocation& run) {
  v1::DeleteNacosUserRequest request;
  ASSIGN_OR_RETURN(*request.mutable_parent(), EnvironmentName(run.args().Text("ENV")));
  ASSIGN_OR_RETURN(*request.mutable_user(), NacosUserNameOf(run.args()));
  const std::string who = NacosUserText(request.user());
  return ChangeAndReport<google::protobuf::Empty>(
      run, request, "Deleted " + who + ".", "Would delete " + who + ".",
      "Delete " + who + ", whose clients are refused at once?");
}

}  // namespace

Command NacosUserCommand() {
  const Parameter env = NacosEnvironmentParameter();
  const Parameter user = Optional(Positional("USER", "The name that clients sign in with"));
  const Parameter anonymous =
      Flag("--anonymous", "The user `*`, which is every client that has not signed in");
  const Parameter read = Repeated(Option("--read", "RESOURCE", "Let the user read this"));
  const Parameter write =
      Repeated(Option("--write", "RESOURCE", "Let the user publish or register this"));
  return {
      .name = "user",
      .summary = "Manage the users that Nacos's clients sign in as",
      .details =
          "A Nacos user is a credential for clients in one environment, and cannot use the "
          "console\n"
          "or this command. A RESOURCE is TENANT:GROUP:config/DATAID, TENANT:GROUP:naming/SERVICE\n"
          "or TENANT:GROUP:*, where * stands for any text. A group with a * covers configs only "
          "in\n"
          "groups that came from Nacos. Every user also has the anonymous user's permissions.",
      .subcommands = {
          {.name = "list",
           .summary = "List an environment's Nacos users and their permissions",
           .examples = {"serin nacos user list prod"},
           .parameters = {env},
           .run = ListNacosUsers},
          {.name = "create",
           .summary = "Add a user, and print their password",
           .details = "The password is random, and is shown only once. The anonymous user has "
                      "none. Where\n"
                      "approvals apply, create the user with no permissions, and then update it.",
           .examples = {"serin nacos user create prod shop --read 'public:*:*' --write "
                        "'public:*:naming/*'",
                        "serin nacos user create dev --anonymous --read '*:*:*' --write '*:*:*'"},
           .parameters = {env, user, anonymous, read, write, DryRunFlag()},
           .run = CreateNacosUser},
          Guarded(
              {.name = "update",
               .summary = "Replace all of a user's permissions",
               .examples = {"serin nacos user update prod shop --read 'public:shop:*'"},
               .parameters = {env, user, anonymous, read, write,
                              Flag("--no-permissions", "Take every permission away"), DryRunFlag()},
               .run = UpdateNacosUser}),
          {.name = "delete",
           .summary = "Delete a user, without waiting for approvals or a freeze",
           .examples = {"serin nacos user delete prod shop"},
           .parameters = {env, user, anonymous, DryRunFlag(), YesFlag()},
           .run = DeleteNacosUser},
      }};
}

}  // namespace serin::cli
