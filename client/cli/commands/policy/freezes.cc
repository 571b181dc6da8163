#include "google/protobuf/empty.pb.h"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/target.h"
#include "serin/v1/freezes.pb.h"

namespace serin::cli {
namespace {

absl::Status CreateFreeze(Invocation& run) {
  const Arguments& args = run.args();
  v1::CreateFreezeRequest request;
  ASSIGN_OR_RETURN(*request.mutable_parent(), EnvironmentName(args.Text("ENV")));
  v1::Freeze& fields = *request.mutable_freeze();
  fields.set_reason(args.Text("--reason"));
  if (args.Has("--from")) {
    ASSIGN_OR_RETURN(*fields.mutable_start_time(), TimestampOf(args, "--from", Tense::kFuture));
  }
  ASSIGN_OR_RETURN(*fields.mutable_end_time(), TimestampOf(args, "--until", Tense::kFuture));
  ASSIGN_OR_RETURN(const auto freeze, run.Call<v1::Freeze>(request));
  run.Report(freeze, absl::StrCat("Freeze ", LastId(freeze.name()), ": ", args.Text("ENV"),
                                  " is frozen from ", TimeText(freeze.start_time()), " until ",
                                  TimeText(freeze.end_time()), "."));
  return absl::OkStatus();
}

absl::Status ListFreezes(Invocation& run) {
  v1::ListFreezesRequest request;
  if (run.args().Has("ENV")) {
    ASSIGN_OR_RETURN(*request.mutable_parent(), EnvironmentName(run.args().Text("ENV")));
  }
  return run.ListAndReport(
      request, &v1::ListFreezesResponse::freezes,
      {"ENV", "NUMBER", "FROM", "UNTIL", "BY", "REASON"}, [](const v1::Freeze& freeze) -> Row {
        return {ParsedOrEmpty(freeze.name()).env.str(), LastId(freeze.name()),
                TimeText(freeze.start_time()),          TimeText(freeze.end_time()),
                DisplayName(freeze.creator()),          freeze.reason()};
      });
}

absl::Status LiftFreeze(Invocation& run) {
  ASSIGN_OR_RETURN(const Id env, Id::Parse(IdKind::kEnvironment, run.args().Text("ENV")));
  const ResourceName name{.env = env, .freeze = run.args().Number("NUMBER")};
  v1::DeleteFreezeRequest request;
  request.set_name(name.str());
  ASSIGN_OR_RETURN(const auto reply, run.Call<google::protobuf::Empty>(request));
  run.Report(reply, absl::StrCat("Lifted freeze ", name.freeze, " of ", env.str(), "."));
  return absl::OkStatus();
}

}  // namespace

Command FreezeCommand() {
  const Parameter env = Positional("ENV", "The environment's name");
  return {
      .name = "freeze",
      .summary = "Stop changes to an environment for a while",
      .details =
          "Undoing a change still works during a freeze, and so does --emergency. Only\n"
          "administrators create and lift freezes.",
      .subcommands = {
          {.name = "create",
           .summary = "Freeze an environment, now or later",
           .examples = {"serin freeze create prod --until 2d --reason \"the sale\""},
           .parameters = {env, Option("--from", "TIME", "When it begins; by default now"),
                          Required(Option("--until", "TIME",
                                          "When it ends: 2027-01-05T02:00Z, or 2d from now")),
                          Required(Option("--reason", "TEXT",
                                          "The reason, shown to anyone whose change is refused"))},
           .run = CreateFreeze},
          {.name = "list",
           .summary = "List the freezes that have not ended",
           .examples = {"serin freeze list"},
           .parameters = {Optional(env)},
           .run = ListFreezes},
          {.name = "lift",
           .summary = "End a freeze early, or cancel one that has not begun",
           .examples = {"serin freeze lift prod 3"},
           .parameters = {env, Typed(Parameter::Type::kNumber,
                                     Positional("NUMBER", "The freeze's number"))},
           .run = LiftFreeze},
      }};
}

}  // namespace serin::cli
