#include <optional>

#include "client/cli/commands/commands.h"
#include "client/cli/commands/deletion.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/commands/rollouts/plan_options.h"
#include "client/cli/commands/rollouts/verdict_text.h"
#include "client/cli/output/table.h"
#include "common/base/error.h"
#include "common/model/api/time.h"
#include "serin/v1/gates.pb.h"

namespace serin::cli {
namespace {

absl::StatusOr<ResourceName> GateNameOf(const Arguments& args) {
  ResourceName name;
  ASSIGN_OR_RETURN(name.app, OwnerOf(args));
  ASSIGN_OR_RETURN(name.gate, Id::Parse(IdKind::kGate, args.Text("NAME")));
  return name;
}

std::string GateTitle(const ResourceName& name) {
  if (name.app.empty()) return "shared gate " + name.gate.str();
  return absl::StrCat("gate ", name.gate.str(), " of ", name.app.str());
}

absl::StatusOr<std::optional<double>> BoundOf(const Arguments& args, const std::string& option) {
  if (args.Text(option) == "none") return std::nullopt;
  return OptionalNumberOf(args, option);
}

absl::StatusOr<v1::Gate> GateFields(const Arguments& args) {
  v1::Gate gate;
  gate.set_query(args.Text("--query"));
  gate.set_description(args.Text("--description"));
  ASSIGN_OR_RETURN(const std::optional<double> min, BoundOf(args, "--min"));
  ASSIGN_OR_RETURN(const std::optional<double> max, BoundOf(args, "--max"));
  if (min.has_value()) gate.set_min(*min);
  if (max.has_value()) gate.set_max(*max);
  if (args.Has("--interval") && args.Text("--interval") != "auto") {
    ASSIGN_OR_RETURN(*gate.mutable_interval(), DurationOf(args, "--interval"));
  }
  return gate;
}

std::string IntervalText(const v1::Gate& gate) {
  return gate.has_interval() ? absl::FormatDuration(rpc::FromProto(gate.interval())) : "auto";
}

absl::Status CreateGate(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName name, GateNameOf(args));
  const bool is_webhook = args.Has("--webhook");
  if (!is_webhook && !(args.Has("--prometheus") && args.Has("--query"))) {
    return Error(reasons::kInvalidField,
                 "give --prometheus ENDPOINT with --query and --max or --min, or else "
                 "--webhook ENDPOINT");
  }
  v1::CreateGateRequest request;
  ASSIGN_OR_RETURN(*request.mutable_parent(), OwnerAsParent(args));
  request.set_gate_id(name.gate.str());
  request.set_force(args.Has("--force"));
  v1::Gate& fields = *request.mutable_gate();
  ASSIGN_OR_RETURN(fields, GateFields(args));
  fields.set_kind(is_webhook ? v1::Gate::KIND_WEBHOOK : v1::Gate::KIND_PROMETHEUS);
  fields.set_endpoint(args.Text(is_webhook ? "--webhook" : "--prometheus"));
  ASSIGN_OR_RETURN(const auto gate, run.Call<v1::Gate>(request));
  run.Report(gate, "Created " + GateTitle(name) + ".");
  run.Advise("Use it with `serin rollout start TARGET --gate ", name.gate.str(), "`.");
  return absl::OkStatus();
}

absl::Status UpdateGate(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName name, GateNameOf(args));
  v1::UpdateGateRequest request;
  ASSIGN_OR_RETURN(*request.mutable_gate(), GateFields(args));
  request.mutable_gate()->set_name(name.str());
  request.mutable_gate()->set_endpoint(args.Text("--endpoint"));
  request.set_force(args.Has("--force"));
  ASSIGN_OR_RETURN(*request.mutable_update_mask(),
                   UpdateMaskOf(args, {"--endpoint", "--query", "--min", "--max", "--interval",
                                       "--description"}));
  ASSIGN_OR_RETURN(const auto gate, run.Call<v1::Gate>(request));
  run.Report(gate, "Updated " + GateTitle(name) + ".");
  return absl::OkStatus();
}

absl::Status ListGates(Invocation& run) {
  v1::ListGatesRequest request;
  ASSIGN_OR_RETURN(*request.mutable_parent(), OwnerAsParent(run.args()));
  return run.ListAndReport(request, &v1::ListGatesResponse::gates,
                           {"GATE", "KIND", "ENDPOINT", "HEALTHY", "DESCRIPTION"},
                           [](const v1::Gate& gate) -> Row {
                             return {LastId(gate.name()), EnumWord(gate.kind()), gate.endpoint(),
                                     OrDash(BoundsText(gate)), gate.description()};
                           });
}

absl::Status ShowGate(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, GateNameOf(run.args()));
  ASSIGN_OR_RETURN(const auto gate, run.Get<v1::GetGateRequest, v1::Gate>(name.str()));
  std::vector<Row> rows{{"Gate:", LastId(gate.name())},
                        {"Kind:", EnumWord(gate.kind())},
                        {"Endpoint:", gate.endpoint()}};
  if (gate.kind() == v1::Gate::KIND_PROMETHEUS) {
    rows.insert(rows.end(), {Row{"Query:", gate.query()}, Row{"Healthy:", BoundsText(gate)}});
  }
  rows.insert(rows.end(),
              {Row{"Interval:", IntervalText(gate)}, Row{"Description:", gate.description()},
               Row{"Created:", TimeText(gate.create_time())}});
  run.Report(gate, Tabulate(rows));
  return absl::OkStatus();
}

absl::Status DeleteGate(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, GateNameOf(run.args()));
  return Delete<v1::DeleteGateRequest>(run, name.str(), GateTitle(name), "");
}

std::vector<Parameter> WithGateOptions(std::vector<Parameter> parameters) {
  parameters.insert(
      parameters.end(),
      {Option("--query", "PROMQL", "An instant query; every series must be within --min and --max"),
       Option("--max", "X", "The highest healthy value, or `none`"),
       Option("--min", "X", "The lowest healthy value, or `none`"),
       Option("--interval", "DURATION", "How often to check; `auto` derives it from the bake time"),
       DescriptionOption(), Flag("--force", "Store the query without running it first")});
  return parameters;
}

}  // namespace

Command GateCommand() {
  const Parameter app =
      Positional("APP", "The app that owns the gate, or '*' for one that all apps share");
  const Parameter name = Positional("NAME", "The gate's name");
  return {
      .name = "gate",
      .summary = "Manage gates: health checks that a rollout must pass at each step",
      .subcommands = {
          {.name = "create",
           .summary = "Add a gate: a Prometheus query with its bounds, or a webhook",
           .details =
               "An ENDPOINT is a name from `serin endpoint create`. In a query, ${on_branch} and\n"
               "${off_branch} match the addresses of the clients on and off the branch. Put the\n"
               "query in single quotes, so that the shell does not expand them.",
           .examples = {"serin gate create shop errors --prometheus metrics --query "
                        "'sum(rate(errors_total[1m]))' --max 0.5",
                        "serin gate create shop smoke --webhook smoke-tests"},
           .parameters = WithGateOptions(
               {app, name,
                Option("--prometheus", "ENDPOINT", "The Prometheus server that runs --query"),
                Option("--webhook", "ENDPOINT",
                       "A service whose HTTP status code is the verdict")}),
           .conflicts = {{"--webhook", "--prometheus"},
                         {"--webhook", "--query"},
                         {"--webhook", "--max"},
                         {"--webhook", "--min"}},
           .run = CreateGate},
          {.name = "list",
           .summary = "List an app's gates",
           .examples = {"serin gate list shop"},
           .parameters = {app},
           .run = ListGates},
          {.name = "show",
           .summary = "Show a gate",
           .examples = {"serin gate show shop errors"},
           .parameters = {app, name},
           .run = ShowGate},
          {.name = "update",
           .summary = "Change a gate; running rollouts keep their copies",
           .examples = {"serin gate update shop errors --max 0.1 --min none"},
           .parameters = WithGateOptions(
               {app, name, Option("--endpoint", "ENDPOINT", "The endpoint that the gate calls")}),
           .run = UpdateGate},
          {.name = "delete",
           .summary = "Delete a gate; running rollouts keep their copies",
           .examples = {"serin gate delete shop errors"},
           .parameters = {app, name, YesFlag()},
           .run = DeleteGate},
      }};
}

}  // namespace serin::cli
