#include "client/cli/commands/commands.h"
#include "client/cli/commands/deletion.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/identity/revocation.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/prompt.h"
#include "client/cli/input/read_file.h"
#include "client/cli/input/target.h"
#include "common/base/error.h"
#include "common/model/formats/text.h"
#include "serin/v1/access.pb.h"

namespace serin::cli {
namespace {

v1::User UserFields(const Arguments& args) {
  v1::User user;
  user.set_display_name(args.Text("--display-name"));
  user.set_email(args.Text("--email"));
  return user;
}

std::string UserState(const v1::User& user) { return user.disabled() ? "disabled" : "enabled"; }

absl::Status CreateUser(Invocation& run) {
  v1::CreateUserRequest request;
  request.set_user_id(run.args().Text("USER"));
  *request.mutable_user() = UserFields(run.args());
  ASSIGN_OR_RETURN(const auto user, run.Call<v1::User>(request));
  run.Report(user, "Created user " + DisplayName(user.name()) + ".");
  return absl::OkStatus();
}

absl::Status ListUsers(Invocation& run) {
  return run.ListAndReport(
      v1::ListUsersRequest(), &v1::ListUsersResponse::users,
      {"USER", "STATE", "EMAIL", "DISPLAY NAME"}, [](const v1::User& user) -> Row {
        return {DisplayName(user.name()), UserState(user), user.email(), user.display_name()};
      });
}

absl::Status ShowUser(Invocation& run) {
  ASSIGN_OR_RETURN(const std::string name, UserName(run.args().Text("USER")));
  ASSIGN_OR_RETURN(const auto user, run.Get<v1::GetUserRequest, v1::User>(name));
  run.Report(user, Tabulate({{"User:", DisplayName(user.name())},
                             {"State:", UserState(user)},
                             {"Display name:", user.display_name()},
                             {"Email:", user.email()},
                             {"Created:", TimeText(user.create_time())}}));
  return absl::OkStatus();
}

absl::Status SendUserUpdate(v1::UpdateUserRequest request, absl::string_view verb,
                            Invocation& run) {
  ASSIGN_OR_RETURN(*request.mutable_user()->mutable_name(), UserName(run.args().Text("USER")));
  ASSIGN_OR_RETURN(const auto user, run.Call<v1::User>(request));
  run.Report(user, absl::StrCat(verb, " user ", DisplayName(user.name()), "."));
  return absl::OkStatus();
}

absl::Status UpdateUser(Invocation& run) {
  v1::UpdateUserRequest request;
  *request.mutable_user() = UserFields(run.args());
  ASSIGN_OR_RETURN(*request.mutable_update_mask(),
                   UpdateMaskOf(run.args(), {"--display-name", "--email"}));
  return SendUserUpdate(request, "Updated", run);
}

absl::Status SetUserDisabled(bool disabled, Invocation& run) {
  v1::UpdateUserRequest request;
  request.mutable_user()->set_disabled(disabled);
  request.mutable_update_mask()->add_paths("disabled");
  return SendUserUpdate(request, disabled ? "Disabled" : "Enabled", run);
}

absl::StatusOr<std::string> AskForPassword(absl::string_view label) {
  ASSIGN_OR_RETURN(const std::string typed, PromptForSecret(label));
  return DecodeText(typed, "");
}

// The service says whether it needs the current password, and only then is a person asked for it.
absl::StatusOr<google::protobuf::Empty> SendPassword(const Portal& portal,
                                                     v1::SetPasswordRequest request) {
  auto reply = portal.Call<google::protobuf::Empty>(request);
  if (!HasReason(reply.status(), reasons::kWrongPassword) || !request.current_password().empty()) {
    return reply;
  }
  if (!CanPrompt()) {
    return Error(reasons::kWrongPassword, reply.status().message(),
                 "; give it with --current-password-file");
  }
  ASSIGN_OR_RETURN(*request.mutable_current_password(), AskForPassword("Current password"));
  return portal.Call<google::protobuf::Empty>(request);
}

absl::Status SetPassword(Invocation& run) {
  v1::SetPasswordRequest request;
  ASSIGN_OR_RETURN(*request.mutable_name(), UserName(run.args().Text("USER")));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  if (run.args().Has("--current-password-file")) {
    ASSIGN_OR_RETURN(*request.mutable_current_password(),
                     ReadTextFile(run.args().Text("--current-password-file")));
  }
  ASSIGN_OR_RETURN(*request.mutable_password(), AskForPassword("New password"));
  ASSIGN_OR_RETURN(const auto reply, SendPassword(portal, request));
  run.Report(reply,
             "Set the password of " + DisplayName(request.name()) + ", and ended their sessions.");
  return absl::OkStatus();
}

absl::Status DeleteUser(Invocation& run) {
  ASSIGN_OR_RETURN(const std::string name, UserName(run.args().Text("USER")));
  ASSIGN_OR_RETURN(const ResourceName user, ResourceName::Parse(name));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  RevocationReport report(portal, user);
  const std::string others = report.DescendantsText();
  RETURN_IF_ERROR(Delete<v1::DeleteUserRequest>(run, name, "user " + DisplayName(name),
                                                ", with their tokens and grants" + others));
  if (!others.empty()) run.Note("Revoked their tokens", others, ".");
  report.WarnOfWhatRemains(run);
  return absl::OkStatus();
}

}  // namespace

Command UserCommand() {
  const Parameter user = Positional("USER", "The user's name");
  const Parameter display_name =
      TextOption("--display-name", "The name to show in lists and in the console");
  const Parameter email = TextOption("--email", "An email address");
  return {
      .name = "user",
      .summary = "Manage users",
      .subcommands = {
          {.name = "create",
           .summary = "Add a user, with no roles and no tokens",
           .details = "Then use `serin grant add`, and `serin user password` or `serin token "
                      "create --user`.",
           .examples = {"serin user create ada --email ada@example.com"},
           .parameters = {user, display_name, email},
           .run = CreateUser},
          {.name = "list",
           .summary = "List the users",
           .examples = {"serin user list"},
           .run = ListUsers},
          {.name = "show",
           .summary = "Show a user",
           .examples = {"serin user show ada"},
           .parameters = {user},
           .run = ShowUser},
          {.name = "update",
           .summary = "Change a user's display name or email address",
           .examples = {"serin user update ada --display-name \"Ada Lovelace\""},
           .parameters = {user, display_name, email},
           .run = UpdateUser},
          {.name = "password",
           .summary = "Set a user's password for the console",
           .details =
               "Reads the password from a hidden prompt or standard input. To change your\n"
               "own, you must give the current one too. Ends the user's sessions, and unlocks\n"
               "an account that wrong guesses have locked.",
           .examples = {"serin user password ada"},
           .parameters = {user,
                          Option("--current-password-file", "FILE",
                                 "A file with your current password, for use without a terminal")},
           .run = SetPassword},
          {.name = "disable",
           .summary = "End a user's sessions, and refuse their tokens until they are enabled again",
           .examples = {"serin user disable ada"},
           .parameters = {user},
           .run = [](Invocation& run) { return SetUserDisabled(true, run); }},
          {.name = "enable",
           .summary = "Accept a user's tokens again",
           .examples = {"serin user enable ada"},
           .parameters = {user},
           .run = [](Invocation& run) { return SetUserDisabled(false, run); }},
          {.name = "delete",
           .summary = "Delete a user, with their tokens and grants",
           .examples = {"serin user delete ada"},
           .parameters = {user, YesFlag()},
           .run = DeleteUser},
      }};
}

}  // namespace serin::cli
