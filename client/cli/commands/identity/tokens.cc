#include "absl/time/clock.h"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/identity/revocation.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/target.h"
#include "client/cli/input/time_argument.h"
#include "common/base/error.h"
#include "common/model/resource_name.h"
#include "serin/v1/access.pb.h"

namespace serin::cli {
namespace {

constexpr const char* kDefaultLifetime = "90d";

// --user, or else the caller.
absl::StatusOr<std::string> TokenOwner(const Portal& portal, const Arguments& args) {
  if (args.Has("--user")) return UserName(args.Text("--user"));
  ASSIGN_OR_RETURN(const auto caller, portal.Call<v1::Caller>(v1::GetCallerRequest()));
  return caller.user();
}

absl::StatusOr<v1::Token> TokenFields(const Arguments& args) {
  if (args.Has("--on") && !args.Has("--role")) {
    return Error(reasons::kInvalidField, "--on needs --role, such as --role viewer");
  }
  v1::Token token;
  token.set_open_api_rate_limit(static_cast<int>(
      std::min<int64_t>(args.Number("--open-api-rate"), std::numeric_limits<int>::max())));
  for (const std::string& role : args.All("--role")) {
    for (const std::string& scope :
         args.Has("--on") ? args.All("--on") : std::vector<std::string>(1)) {
      ASSIGN_OR_RETURN(*token.add_limits(), ParseScopedRole(role, scope));
    }
  }
  ASSIGN_OR_RETURN(
      const absl::Duration lifetime,
      ParseLifetime(args.Has("--expires") ? args.Text("--expires") : kDefaultLifetime));
  if (lifetime != absl::InfiniteDuration()) {
    token.mutable_expire_time()->set_seconds(absl::ToUnixSeconds(absl::Now() + lifetime));
  }
  return token;
}

// Why `created` expires when it does, unless that is what --expires asked for.
std::string ExpiryCause(const Arguments& args, const v1::Token& asked, const v1::Token& created) {
  if (ExpiryText(asked) != ExpiryText(created)) {
    return " (no later than its parent; make a longer-lived one in the console)";
  }
  return args.Has("--expires") ? "" : absl::StrCat(" (the default, ", kDefaultLifetime, ")");
}

absl::Status CreateToken(Invocation& run) {
  v1::CreateTokenRequest request;
  request.set_token_id(run.args().Text("NAME"));
  ASSIGN_OR_RETURN(*request.mutable_token(), TokenFields(run.args()));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(*request.mutable_parent(), TokenOwner(portal, run.args()));
  ASSIGN_OR_RETURN(const auto created, portal.Call<v1::CreateTokenResponse>(request));
  if (created.secret().empty()) {
    return absl::DataLossError(absl::StrCat(
        "the token was made, but the reply with its secret was lost; run `serin token revoke ",
        request.token_id(), " --user ", DisplayName(request.parent()), "` and create it again"));
  }
  run.Report(created, created.secret());
  run.Note("Token ", request.token_id(), " acts as ", DisplayName(request.parent()),
           ". Limits: ", LimitsText(created.token()), ". Expires: ", ExpiryText(created.token()),
           ExpiryCause(run.args(), request.token(), created.token()), ". It ends with its parent, ",
           TokenText(created.token().parent()), ". It is shown only once.");
  return absl::OkStatus();
}

absl::Status ListTokens(Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  const bool all = run.args().Has("--all");
  v1::ListTokensRequest request;
  request.set_parent(kEveryUser);
  if (!all) {
    ASSIGN_OR_RETURN(*request.mutable_parent(), TokenOwner(portal, run.args()));
  }
  ASSIGN_OR_RETURN(const auto tokens, portal.List(request, &v1::ListTokensResponse::tokens));
  run.ReportList(tokens, {"TOKEN", "CREATED", "EXPIRES", "LIMITS", "PARENT"},
                 [all](const v1::Token& token) -> Row {
                   return {all ? TokenText(token.name()) : LastId(token.name()),
                           TimeText(token.create_time()), ExpiryText(token), LimitsText(token),
                           token.parent().empty() ? "-" : TokenText(token.parent())};
                 });
  return absl::OkStatus();
}

absl::Status RevokeToken(Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const std::string owner, TokenOwner(portal, run.args()));
  ASSIGN_OR_RETURN(ResourceName name, ResourceName::Parse(owner));
  ASSIGN_OR_RETURN(name.token, Id::Parse(IdKind::kToken, run.args().Text("NAME")));
  RevocationReport report(portal, name);
  const std::string what =
      absl::StrCat("token ", name.token.str(), " of ", name.user.str(), report.DescendantsText());
  v1::RevokeTokenRequest request;
  request.set_name(name.str());
  if (run.ShouldConfirm()) {
    RETURN_IF_ERROR(portal.DryRun<google::protobuf::Empty>(request).status());
    RETURN_IF_ERROR(Invocation::Confirm("Revoke " + what + "?"));
  }
  ASSIGN_OR_RETURN(const auto reply, portal.Call<google::protobuf::Empty>(request));
  run.Report(reply, "Revoked " + what + ".");
  if (run.json() && !report.DescendantsText().empty()) run.Note("Revoked ", what, ".");
  report.WarnOfWhatRemains(run);
  return absl::OkStatus();
}

}  // namespace

Command TokenCommand() {
  const Parameter name = Positional("NAME", "The token's name");
  const Parameter user = Option("--user", "USER", "The token's user; by default you");
  return {
      .name = "token",
      .summary = "Manage tokens",
      .subcommands = {
          {.name = "create",
           .summary = "Make a token, and print its secret",
           .details =
               "A token acts as its user. --role and --on limit it further, to each of those\n"
               "roles on each of those scopes. The token that you create it with is its parent:\n"
               "it is revoked with its parent, and cannot outlast it. The secret is shown only\n"
               "once.",
           .examples = {"serin token create ci --role editor --role releaser --on shop/dev",
                        "serin token create laptop --user ada --expires 30d"},
           .parameters =
               {name, Repeated(Option("--role", "ROLE", "A role, as for `serin grant add`")),
                Repeated(
                    Option("--on", "SCOPE", "APP[/ENV[/CLUSTER[/NAMESPACE]]]; any part may be *")),
                user,
                Option("--expires", "AFTER",
                       absl::StrCat("Its lifetime, such as 12h, 365d or never; by default ",
                                    kDefaultLifetime)),
                NumberOption("--open-api-rate", "The most requests a second to Apollo's Open API")},
           .run = CreateToken},
          {.name = "list",
           .summary = "List a user's tokens",
           .examples = {"serin token list"},
           .parameters = {user, Flag("--all", "List every user's tokens; for administrators only")},
           .conflicts = {{"--user", "--all"}},
           .run = ListTokens},
          {.name = "revoke",
           .summary = "Revoke a token, and every token that was created from it",
           .details =
               "Lists the tokens that end. Passwords, grants and access keys that were made with\n"
               "them remain, and are listed too, for you to check after a leak.",
           .examples = {"serin token revoke ci"},
           .parameters = {name, user, YesFlag()},
           .run = RevokeToken},
      }};
}

}  // namespace serin::cli
