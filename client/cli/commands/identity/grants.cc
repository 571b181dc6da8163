#include "absl/strings/match.h"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/target.h"
#include "serin/v1/access.pb.h"

namespace serin::cli {
namespace {

constexpr absl::string_view kGroupPrefix = "group:";

absl::StatusOr<std::string> GranteeOf(const Arguments& args) {
  const std::string text = args.Text("USER");
  if (!absl::StartsWith(text, kGroupPrefix)) return UserName(text);
  return GroupName(text.substr(kGroupPrefix.size()));
}

std::string GranteeText(const v1::Grant& grant) {
  return absl::StrCat(absl::StartsWith(grant.grantee(), "groups/") ? kGroupPrefix : "",
                      LastId(grant.grantee()));
}

absl::StatusOr<v1::Grant> GrantOf(const Arguments& args) {
  ASSIGN_OR_RETURN(const v1::ScopedRole role,
                   ParseScopedRole(args.Text("--role"), args.Text("--on")));
  v1::Grant grant;
  ASSIGN_OR_RETURN(*grant.mutable_grantee(), GranteeOf(args));
  grant.set_role(role.role());
  grant.set_scope(role.scope());
  return grant;
}

std::string GrantText(const v1::Grant& grant, absl::string_view verb) {
  return absl::StrCat(GranteeText(grant), " ", verb, " ", EnumWord(grant.role()), " on ",
                      DisplayScope(grant.scope()), ".");
}

absl::Status AddGrant(Invocation& run) {
  v1::GrantRoleRequest request;
  ASSIGN_OR_RETURN(*request.mutable_grant(), GrantOf(run.args()));
  ASSIGN_OR_RETURN(const auto grant, run.Call<v1::Grant>(request));
  run.Report(grant, GrantText(grant, "is now"));
  return absl::OkStatus();
}

absl::Status RemoveGrant(Invocation& run) {
  v1::RevokeRoleRequest request;
  ASSIGN_OR_RETURN(*request.mutable_grant(), GrantOf(run.args()));
  ASSIGN_OR_RETURN(const auto reply, run.Call<google::protobuf::Empty>(request));
  run.Report(reply, GrantText(request.grant(), "is no longer"));
  return absl::OkStatus();
}

absl::Status ListGrants(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const Scope scope, ScopeOf(args, "--on"));
  v1::ListGrantsRequest request;
  request.set_scope(scope.str());
  if (args.Has("USER")) {
    ASSIGN_OR_RETURN(*request.mutable_grantee(), GranteeOf(args));
  }
  return run.ListAndReport(request, &v1::ListGrantsResponse::grants, {"USER", "ROLE", "ON"},
                           [](const v1::Grant& grant) -> Row {
                             return {GranteeText(grant), EnumWord(grant.role()),
                                     DisplayScope(grant.scope())};
                           });
}

}  // namespace

Command GrantCommand() {
  const Parameter user = Positional("USER", "A user's name, or group:NAME");
  const Parameter role = Required(Option(
      "--role", "ROLE", "viewer, editor, releaser, owner, revealer, responder or administrator"));
  const Parameter on =
      Option("--on", "SCOPE", "APP[/ENV[/CLUSTER[/NAMESPACE]]]; any part may be *");
  return {.name = "grant",
          .summary = "Manage the roles of users and groups",
          .details =
              "A viewer reads. An editor also changes drafts, but cannot publish. A releaser\n"
              "changes what clients are served, but cannot edit. An owner does both, and manages\n"
              "the scope and its grants. A revealer may see secrets, and a responder may make\n"
              "emergency changes. Every role but administrator needs --on.",
          .subcommands = {
              {.name = "add",
               .summary = "Give a user or a group a role",
               .examples = {"serin grant add ada --role editor --on shop",
                            "serin grant add ada --role releaser --on '*/dev'"},
               .parameters = {user, role, on},
               .run = AddGrant},
              {.name = "remove",
               .summary = "Take a role from a user or a group",
               .examples = {"serin grant remove ada --role editor --on shop"},
               .parameters = {user, role, on},
               .run = RemoveGrant},
              {.name = "list",
               .summary = "List the grants that you may manage",
               .examples = {"serin grant list --on shop"},
               .parameters = {Optional(Positional("USER", "Show only this user's")), on},
               .run = ListGrants},
          }};
}

}  // namespace serin::cli
