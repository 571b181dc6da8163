#include "client/cli/commands/parameters.h"

#include <algorithm>
#include <cstdlib>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"
#include "absl/time/clock.h"
#include "google/protobuf/util/time_util.h"

#include "client/cli/input/rollout_values.h"
#include "client/cli/input/target.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/api/time.h"

namespace serin::cli {
namespace {

absl::StatusOr<std::string> TopLevelName(IdKind kind, Id ResourceName::* part,
                                         const std::string& id) {
  ResourceName name;
  ASSIGN_OR_RETURN(name.*part, Id::Parse(kind, id));
  return name.str();
}

}  // namespace

Parameter TargetParameter() {
  return Positional("TARGET", "APP/ENV[/CLUSTER[/NAMESPACE]][@BRANCH]");
}

Parameter YesFlag() { return WithShortName("-y", Flag("--yes", "Do not ask for confirmation")); }

Parameter DryRunFlag() { return Flag("--dry-run", "Say what would happen, and change nothing"); }

Parameter MessageOption() {
  return WithShortName("-m", TextOption("--message", "A message to record with the change"));
}

Parameter DraftEtagOption() {
  return Option("--etag", "ETAG",
                "Fail if the draft has changed since `serin diff` printed this etag");
}

Parameter DescriptionOption() { return TextOption("--description", "What it is for"); }

Parameter EncodingOption() {
  return Option("--encoding", "NAME", "The file's encoding, if it is not UTF-8");
}

Parameter NumberOption(std::string name, std::string help) {
  return Typed(Parameter::Type::kNumber, Option(std::move(name), "N", std::move(help)));
}

std::vector<Parameter> WithClientOptions(std::vector<Parameter> parameters) {
  parameters.insert(
      parameters.end(),
      {Option("--client-id", "ID", "The client's id"), Option("--ip", "IP", "The client's address"),
       Repeated(Option("--label", "LABEL", "One of the client's labels")),
       Option("--data-center", "CLUSTER",
              "The client's data centre: a cluster to try before `default`")});
  return parameters;
}

absl::StatusOr<ResourceName> TargetOf(const Arguments& args) {
  return ParseTarget(args.Text("TARGET"));
}

absl::StatusOr<ResourceName> ClientTargetOf(const Arguments& args) {
  ASSIGN_OR_RETURN(ResourceName target, TargetOf(args));
  if (target.branch.empty()) return target;
  return Error(reasons::kInvalidField, "a client cannot ask for a branch: name ",
               ShortTarget(target.Namespace()),
               " with a --client-id, --ip or --label that the branch's rules pick");
}

absl::StatusOr<ResourceName> AppEnvironmentOf(const Arguments& args) {
  ASSIGN_OR_RETURN(ResourceName name, ParsePath(args.Text("APP/ENV")));
  if (name.kind() == NameKind::kAppEnvironment) return name;
  return Error(reasons::kInvalidName, "expected APP/ENV, like shop/prod, but got ",
               Quote(args.Text("APP/ENV")));
}

absl::StatusOr<Scope> ScopeOf(const Arguments& args, const std::string& parameter) {
  return ParseScope(args.Has(parameter) ? args.Text(parameter) : "*");
}

absl::StatusOr<ResourceName> DefinitionOf(const Arguments& args) {
  ResourceName name;
  ASSIGN_OR_RETURN(name.app, Id::Parse(IdKind::kApp, args.Text("APP")));
  ASSIGN_OR_RETURN(name.ns, Id::Parse(IdKind::kNamespace, args.Text("NAMESPACE")));
  return name;
}

absl::StatusOr<std::optional<double>> OptionalNumberOf(const Arguments& args,
                                                       const std::string& option) {
  if (!args.Has(option)) return std::nullopt;
  const absl::StatusOr<double> number = ParseFiniteNumber(args.Text(option));
  RETURN_IF_ERROR(Prefixed(option, number.status()));
  return *number;
}

absl::StatusOr<google::protobuf::Duration> DurationOf(const Arguments& args,
                                                      const std::string& option) {
  const absl::StatusOr<absl::Duration> span = ParsePositiveDuration(args.Text(option));
  RETURN_IF_ERROR(Prefixed(option, span.status()));
  return rpc::ToProto(*span);
}

absl::StatusOr<google::protobuf::Timestamp> TimestampOf(const Arguments& args,
                                                        const std::string& option, Tense tense) {
  const absl::StatusOr<absl::Time> time = ParseTimeArgument(args.Text(option), tense, absl::Now());
  RETURN_IF_ERROR(Prefixed(option, time.status()));
  return google::protobuf::util::TimeUtil::MicrosecondsToTimestamp(absl::ToUnixMicros(*time));
}

Parameter LimitOption(std::string help) { return NumberOption("--limit", std::move(help)); }

size_t LimitOf(const Arguments& args, size_t default_limit) {
  return args.Has("--limit") ? static_cast<size_t>(args.Number("--limit")) : default_limit;
}

absl::StatusOr<std::string> AppName(const std::string& id) {
  return TopLevelName(IdKind::kApp, &ResourceName::app, id);
}

absl::StatusOr<std::string> EnvironmentName(const std::string& id) {
  return TopLevelName(IdKind::kEnvironment, &ResourceName::env, id);
}

absl::StatusOr<std::string> UserName(const std::string& id) {
  return TopLevelName(IdKind::kUser, &ResourceName::user, id);
}

absl::StatusOr<std::string> GroupName(const std::string& id) {
  return TopLevelName(IdKind::kGroup, &ResourceName::group, id);
}

absl::StatusOr<std::string> WebhookName(const std::string& id) {
  return TopLevelName(IdKind::kWebhook, &ResourceName::webhook, id);
}

absl::StatusOr<v1::ScopedRole> ParseScopedRole(const std::string& role, const std::string& scope) {
  v1::Role known = v1::ROLE_UNSPECIFIED;
  v1::Role_Parse("ROLE_" + absl::AsciiStrToUpper(role), &known);
  if (known == v1::ROLE_UNSPECIFIED) {
    return Error(reasons::kInvalidField, Quote(role),
                 " is not a role: choose viewer, editor, releaser, owner, revealer, responder or "
                 "administrator");
  }
  if (scope.empty() && known != v1::ROLE_ADMINISTRATOR) {
    return Error(reasons::kInvalidField,
                 "--role needs --on, such as --on shop/dev, or --on '*' for everything");
  }
  ASSIGN_OR_RETURN(const Scope on, ParseScope(scope.empty() ? "*" : scope));
  v1::ScopedRole scoped;
  scoped.set_role(known);
  scoped.set_scope(on.str());
  return scoped;
}

Parameter AccessKeyOption() {
  return Option("--access-key", "SECRET",
                "The app's access key (or SERIN_ACCESS_KEY, which `ps` does not show)");
}

absl::StatusOr<std::string> AccessKeyOf(const Arguments& args) {
  const char* variable = std::getenv("SERIN_ACCESS_KEY");
  std::string secret = args.Text("--access-key");
  if (secret.empty() && variable != nullptr) secret = variable;
  absl::StripAsciiWhitespace(&secret);
  if (std::ranges::all_of(secret, absl::ascii_isgraph)) return secret;
  return Error(reasons::kInvalidField, "the access key has a character that no key has");
}

absl::StatusOr<google::protobuf::FieldMask> UpdateMaskOf(const Arguments& args,
                                                         const std::vector<std::string>& options) {
  google::protobuf::FieldMask mask;
  for (const std::string& option : options) {
    if (args.Has(option)) mask.add_paths(absl::StrReplaceAll(option, {{"--", ""}, {"-", "_"}}));
  }
  if (mask.paths().empty()) {
    return Error(reasons::kInvalidField, "nothing to update: give ",
                 absl::StrJoin(options, " or "));
  }
  return mask;
}

}  // namespace serin::cli
