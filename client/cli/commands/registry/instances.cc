#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"

#include "client/cli/commands/commands.h"
#include "client/cli/commands/deletion.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/guarded.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/commands/registry/registry_parameters.h"
#include "client/cli/output/table.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/registry/names.h"
#include "serin/v1/registry.pb.h"

namespace serin::cli {
namespace {

absl::StatusOr<ResourceName> InstanceOf(const Arguments& args) {
  ASSIGN_OR_RETURN(const ResourceName service, ServiceOf(args));
  ASSIGN_OR_RETURN(const auto address,
                   registry::InstanceAddress::ParseTyped(args.Text("INSTANCE")));
  return address.In(service);
}

std::string InstanceTitle(const ResourceName& name) {
  return absl::StrCat(name.instance.str(), " of ", ServiceTitle(name));
}

std::string YesOrNo(bool value) { return value ? "yes" : "no"; }

std::string Starred(const std::string& value, bool overlaid) {
  return overlaid ? value + "*" : value;
}

Row LayerRow(const std::string& field, const std::string& served, bool overlaid,
             const std::string& registered) {
  return {field, served, overlaid ? "operator" : "instance", overlaid ? registered : ""};
}

std::vector<Row> LayerRows(const v1::Instance& instance) {
  const v1::Instance::Registration& own = instance.registration();
  const v1::Instance::Overlay& overlay = instance.overlay();
  std::vector<Row> rows{{"FIELD", "VALUE", "SET BY", "INSTEAD OF"},
                        LayerRow("weight", absl::StrCat(instance.weight()), overlay.has_weight(),
                                 absl::StrCat(own.has_weight() ? own.weight() : 1)),
                        LayerRow("enabled", YesOrNo(instance.enabled()), overlay.has_enabled(),
                                 YesOrNo(!own.has_enabled() || own.enabled()))};
  for (const auto& [key, value] :
       std::map<std::string, std::string>(instance.metadata().begin(), instance.metadata().end())) {
    rows.push_back(LayerRow("metadata." + key, value, overlay.metadata().contains(key),
                            own.metadata().contains(key) ? own.metadata().at(key) : "-"));
  }
  return rows;
}

// A value that an operator has set has a star.
Row InstanceRow(const v1::Instance& instance) {
  const v1::Instance::Overlay& overlay = instance.overlay();
  registry::Metadata metadata = instance.metadata();
  for (const auto& [key, value] : overlay.metadata()) metadata[key] = Starred(value, true);
  return {LastId(instance.name()),
          YesOrNo(instance.healthy()),
          Starred(YesOrNo(instance.enabled()), overlay.has_enabled()),
          Starred(absl::StrCat(instance.weight()), overlay.has_weight()),
          EnumWord(instance.registration().lifetime()),
          MetadataText(metadata)};
}

// Shows whether the instance or an operator set each value.
std::vector<Line> InstanceLines(const v1::Instance& instance) {
  const std::string& identity = instance.registration().identity();
  std::vector<Line> lines = Tabulate({{"Instance:", LastId(instance.name())},
                                      {"Healthy:", YesOrNo(instance.healthy())},
                                      {"Lifetime:", EnumWord(instance.registration().lifetime())},
                                      {"Identity:", identity.empty() ? "none" : identity},
                                      {"Registered:", TimeText(instance.register_time())},
                                      {"Etag:", instance.etag()}});
  lines.emplace_back();
  for (Line& line : Tabulate(LayerRows(instance))) lines.push_back(std::move(line));
  return lines;
}

absl::StatusOr<std::optional<bool>> OptionalBoolOf(const Arguments& args,
                                                   const std::string& option) {
  if (!args.Has(option)) return std::nullopt;
  if (bool answer = false; absl::SimpleAtob(args.Text(option), &answer)) return answer;
  return Error(reasons::kInvalidField, option, " is ", Quote(args.Text(option)),
               "; write yes or no");
}

// For a registration and an overlay, which have the same three fields.
template <typename Layer>
absl::Status FillLayer(const Arguments& args, Layer& layer) {
  ASSIGN_OR_RETURN(const std::optional<double> weight, OptionalNumberOf(args, "--weight"));
  ASSIGN_OR_RETURN(const std::optional<bool> enabled, OptionalBoolOf(args, "--enabled"));
  if (weight.has_value()) layer.set_weight(*weight);
  if (enabled.has_value()) layer.set_enabled(*enabled);
  ASSIGN_OR_RETURN(*layer.mutable_metadata(), MetadataOf(args));
  return absl::OkStatus();
}

absl::Status AddReset(absl::string_view field, v1::OverlayEdit& edit) {
  if (field == "all") {
    edit.set_clear(true);
  } else if (field == "weight") {
    edit.set_clear_weight(true);
  } else if (field == "enabled") {
    edit.set_clear_enabled(true);
  } else if (field == "metadata") {
    edit.set_clear_metadata(true);
  } else if (absl::ConsumePrefix(&field, "metadata.")) {
    edit.add_clear_keys(std::string(field));
  } else {
    return Error(reasons::kInvalidField, "--reset is ", Quote(field),
                 "; write weight, enabled, metadata, metadata.KEY or all");
  }
  return absl::OkStatus();
}

// `done` reads like "Drained".
absl::StatusOr<v1::Instance> SendUpdate(Invocation& run, v1::UpdateInstanceRequest request,
                                        absl::string_view done) {
  ASSIGN_OR_RETURN(const ResourceName name, InstanceOf(run.args()));
  request.set_name(name.str());
  request.set_etag(run.args().Text("--etag"));
  ASSIGN_OR_RETURN(auto instance, run.Call<v1::Instance>(request));
  run.Report(instance, absl::StrCat(done, " ", InstanceTitle(ParsedOrEmpty(instance.name())),
                                    ", at revision ", instance.revision(), "."));
  return instance;
}

absl::Status ListInstances(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName service, ServiceOf(run.args()));
  v1::ListInstancesRequest request;
  request.set_parent(service.str());
  ASSIGN_OR_RETURN(const auto listed, run.List(request, &v1::ListInstancesResponse::instances));
  run.ReportList(listed, {"INSTANCE", "HEALTHY", "ENABLED", "WEIGHT", "LIFETIME", "METADATA"},
                 InstanceRow);
  if (std::ranges::any_of(listed, &v1::Instance::has_overlay)) {
    run.Advise("* Set by an operator; `serin instance show` has what the instance registered.");
  }
  return absl::OkStatus();
}

absl::Status ShowInstance(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, InstanceOf(run.args()));
  ASSIGN_OR_RETURN(const auto found, run.Get<v1::GetInstanceRequest, v1::Instance>(name.str()));
  run.Report(found, InstanceLines(found));
  return absl::OkStatus();
}

absl::Status UpdateInstance(Invocation& run) {
  const Arguments& args = run.args();
  RETURN_IF_ERROR(
      UpdateMaskOf(args, {"--weight", "--enabled", "--metadata", "--reset", "--healthy"}).status());
  v1::UpdateInstanceRequest request;
  RETURN_IF_ERROR(FillLayer(args, *request.mutable_edit()->mutable_set()));
  for (const std::string& field : args.All("--reset")) {
    RETURN_IF_ERROR(AddReset(field, *request.mutable_edit()));
  }
  ASSIGN_OR_RETURN(const std::optional<bool> healthy, OptionalBoolOf(args, "--healthy"));
  if (healthy.has_value()) request.set_healthy(*healthy);
  return SendUpdate(run, std::move(request), "Updated").status();
}

absl::Status DrainInstance(Invocation& run) {
  v1::UpdateInstanceRequest request;
  request.mutable_edit()->mutable_set()->set_enabled(false);
  return SendUpdate(run, std::move(request), "Drained").status();
}

absl::Status UndrainInstance(Invocation& run) {
  v1::UpdateInstanceRequest request;
  request.mutable_edit()->set_clear_enabled(true);
  ASSIGN_OR_RETURN(const v1::Instance instance, SendUpdate(run, std::move(request), "Undrained"));
  if (!instance.enabled()) {
    run.Warn("it registered as disabled; `serin instance update --enabled yes` overrides that");
  }
  return absl::OkStatus();
}

absl::Status AddInstance(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, InstanceOf(run.args()));
  v1::CreateInstanceRequest request;
  request.set_name(name.str());
  RETURN_IF_ERROR(FillLayer(run.args(), *request.mutable_registration()));
  ASSIGN_OR_RETURN(const std::optional<bool> healthy, OptionalBoolOf(run.args(), "--healthy"));
  request.set_healthy(healthy.value_or(true));
  ASSIGN_OR_RETURN(const auto instance, run.Call<v1::Instance>(request));
  run.Report(instance, "Added instance " + InstanceTitle(name) + ".");
  return absl::OkStatus();
}

absl::Status DeleteInstance(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, InstanceOf(run.args()));
  return Delete<v1::DeleteInstanceRequest, v1::RegistryChange>(
      run, name.str(), "instance " + InstanceTitle(name), "");
}

std::vector<Parameter> WithInstance(std::vector<Parameter> parameters) {
  parameters.insert(
      parameters.begin(),
      Positional("INSTANCE",
                 "HOST:PORT[:CLUSTER], with IPv6 in brackets; CLUSTER defaults to `DEFAULT`"));
  return WithService(std::move(parameters));
}

std::vector<Parameter> WithInstanceOptions(std::vector<Parameter> parameters) {
  parameters.insert(
      parameters.begin(),
      {Option("--weight", "WEIGHT", "0 to 10000: its share of the traffic"),
       Option("--enabled", "yes|no", "Whether subscribers are given this instance"),
       MetadataOption(),
       Option("--healthy", "yes|no", "Whether it is healthy; only for a persistent instance")});
  return WithInstance(std::move(parameters));
}

}  // namespace

Command InstanceCommand() {
  const Parameter etag =
      Option("--etag", "ETAG", "Fail if it has changed since `show` printed this etag");
  return {
      .name = "instance",
      .summary = "Manage the instances of a service in the registry",
      .subcommands = {
          {.name = "list",
           .summary = "List a service's instances, including drained ones",
           .details = "A * marks a value that an operator has overridden.",
           .examples = {"serin instance list orders/dev"},
           .parameters = WithService({}),
           .run = ListInstances},
          {.name = "show",
           .summary = "Show an instance, and who set each of its values",
           .examples = {"serin instance show orders/dev 10.0.0.7:8080"},
           .parameters = WithInstance({}),
           .run = ShowInstance},
          Guarded(
              {.name = "update",
               .summary = "Override what an instance registered; overrides survive its restarts",
               .examples = {"serin instance update orders/dev 10.0.0.7:8080 --weight 5",
                            "serin instance update orders/dev 10.0.0.7:8080 --reset weight"},
               .parameters = WithInstanceOptions(
                   {Repeated(Option("--reset", "FIELD",
                                    "Drop an override: weight, enabled, metadata[.KEY] or all")),
                    etag}),
               .run = UpdateInstance}),
          {.name = "drain",
           .summary = "Take an instance out of every subscriber's list",
           .details =
               "It stays registered. The command does not wait for calls in progress to end.",
           .examples = {"serin instance drain orders/dev 10.0.0.7:8080"},
           .parameters = WithInstance({etag}),
           .run = DrainInstance},
          Guarded({.name = "undrain",
                   .summary = "Put a drained instance back in its subscribers' lists",
                   .examples = {"serin instance undrain orders/dev 10.0.0.7:8080"},
                   .parameters = WithInstance({etag}),
                   .run = UndrainInstance}),
          Guarded(
              {.name = "add",
               .summary =
                   "Add a persistent instance, such as a database; it stays until it is deleted",
               .examples = {"serin instance add orders/dev 10.0.0.7:8080 --metadata zone=a"},
               .parameters = WithInstanceOptions({}),
               .run = AddInstance}),
          Guarded({.name = "delete",
                   .summary = "Remove a persistent instance",
                   .examples = {"serin instance delete orders/dev 10.0.0.7:8080"},
                   .parameters = WithInstance({YesFlag()}),
                   .run = DeleteInstance}),
      }};
}

}  // namespace serin::cli
