#include "client/cli/commands/commands.h"
#include "client/cli/commands/deletion.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/guarded.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/target.h"
#include "common/base/error.h"
#include "serin/v1/catalog.pb.h"

namespace serin::cli {
namespace {

// "db.yaml of shop".
std::string DefinitionText(const ResourceName& name) {
  return absl::StrCat(name.ns.str(), " of ", name.app.str());
}

std::string FormatText(v1::Format format) { return std::string(FormatName(FromProto(format))); }

std::string Visibility(bool is_public) { return is_public ? "public" : "private"; }

absl::Status CreateNamespace(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, DefinitionOf(run.args()));
  v1::CreateNamespaceDefinitionRequest request;
  request.set_parent(ResourceName{.app = name.app}.str());
  request.set_namespace_id(name.ns.str());
  request.mutable_definition()->set_is_public(run.args().Has("--public"));
  request.mutable_definition()->set_description(run.args().Text("--description"));
  ASSIGN_OR_RETURN(const auto definition, run.Call<v1::NamespaceDefinition>(request));
  run.Report(definition, absl::StrCat("Created ", Visibility(definition.is_public()), " ",
                                      FormatText(definition.format()), " namespace ",
                                      DefinitionText(name), "."));
  return absl::OkStatus();
}

template <typename Request>
absl::Status ListDefinitions(const Request& request, Invocation& run) {
  return run.ListAndReport(request, &v1::ListNamespaceDefinitionsResponse::definitions,
                           {"NAMESPACE", "APP", "FORMAT", "KIND", "DESCRIPTION"},
                           [](const v1::NamespaceDefinition& definition) -> Row {
                             const ResourceName name = ParsedOrEmpty(definition.name());
                             return {name.ns.str(), name.app.str(), FormatText(definition.format()),
                                     Visibility(definition.is_public()), definition.description()};
                           });
}

absl::Status ListNamespacesIn(const ResourceName& parent, Invocation& run) {
  v1::ListNamespacesRequest request;
  request.set_parent(parent.str());
  return run.ListAndReport(
      request, &v1::ListNamespacesResponse::namespaces, {"TARGET", "FORMAT", "RELEASE", "KIND"},
      [](const v1::Namespace& ns) -> Row {
        return {ParsedOrEmpty(ns.name()).target(), FormatText(ns.format()),
                ReleaseText(ns.current_release()),
                ns.is_override() ? "overrides " + DefinitionText(ParsedOrEmpty(ns.definition()))
                                 : Visibility(ns.is_public())};
      });
}

absl::Status ListNamespaces(Invocation& run) {
  const Arguments& args = run.args();
  if (args.Has("--public")) return ListDefinitions(v1::ListPublicNamespacesRequest(), run);
  if (!args.Has("WHERE")) return Error(reasons::kInvalidField, "name an app, or pass --public");
  ASSIGN_OR_RETURN(const ResourceName parent, ParsePath(args.Text("WHERE")));
  if (!parent.ns.empty() || !parent.branch.empty()) {
    return Error(reasons::kInvalidName,
                 "name an app, APP/ENV or APP/ENV/CLUSTER, such as shop/dev");
  }
  if (parent.kind() != NameKind::kApp) return ListNamespacesIn(parent, run);
  v1::ListNamespaceDefinitionsRequest request;
  request.set_parent(parent.str());
  return ListDefinitions(request, run);
}

absl::Status ShowNamespace(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, DefinitionOf(run.args()));
  ASSIGN_OR_RETURN(const auto definition,
                   run.Get<v1::GetNamespaceDefinitionRequest, v1::NamespaceDefinition>(name.str()));
  run.Report(definition, Tabulate({{"Namespace:", DefinitionText(ParsedOrEmpty(definition.name()))},
                                   {"Format:", FormatText(definition.format())},
                                   {"Kind:", Visibility(definition.is_public())},
                                   {"Description:", definition.description()},
                                   {"Created:", TimeText(definition.create_time())}}));
  return absl::OkStatus();
}

absl::Status DeleteNamespace(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, DefinitionOf(run.args()));
  return Delete<v1::DeleteNamespaceDefinitionRequest>(run, name.str(),
                                                      "namespace " + DefinitionText(name),
                                                      ", with its releases in every environment");
}

absl::Status OverrideNamespace(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName written, ParsePath(args.Text("TARGET")));
  ASSIGN_OR_RETURN(ResourceName name, TargetOf(args));
  if (args.Has("NAMESPACE") != written.ns.empty()) {
    return Error(
        reasons::kInvalidName,
        "name the public namespace once, as in `serin namespace override shop/dev common`");
  }
  if (args.Has("NAMESPACE")) {
    ASSIGN_OR_RETURN(name.ns, Id::Parse(IdKind::kNamespace, args.Text("NAMESPACE")));
  }
  if (args.Has("--remove")) {
    return Delete<v1::DeleteOverrideRequest>(run, name.str(), "the override " + name.target(),
                                             ", and give its clients the owner's values");
  }
  v1::CreateOverrideRequest request;
  request.set_name(name.str());
  ASSIGN_OR_RETURN(const auto ns, run.Call<v1::Namespace>(request));
  run.Report(ns, absl::StrCat("Created ", DisplayName(ns.name()), ", which overrides ",
                              DefinitionText(ParsedOrEmpty(ns.definition())), "."));
  return absl::OkStatus();
}

}  // namespace

Command NamespaceCommand() {
  const Parameter app = Positional("APP", "The app that owns it");
  const Parameter ns = Positional("NAMESPACE", "The namespace's name");
  return {
      .name = "namespace",
      .summary = "Manage namespaces: an app's sets of keys, and its files",
      .subcommands = {
          {.name = "create",
           .summary = "Add a namespace to all of an app's clusters",
           .details =
               "A name that ends in .yaml, .yml, .json, .xml or .txt makes a namespace that holds\n"
               "one file of that format. Any other holds properties.",
           .examples = {"serin namespace create shop db.yaml",
                        "serin namespace create platform common --public"},
           .parameters = {app, ns, Flag("--public", "Let other apps read and override it"),
                          DescriptionOption()},
           .run = CreateNamespace},
          {.name = "list",
           .summary = "List an app's namespaces; within an environment, with their releases",
           .examples = {"serin namespace list shop", "serin namespace list shop/dev",
                        "serin namespace list --public"},
           .parameters = {Optional(Positional("WHERE", "APP, APP/ENV or APP/ENV/CLUSTER")),
                          Flag("--public", "List every app's public namespaces")},
           .conflicts = {{"WHERE", "--public"}},
           .run = ListNamespaces},
          {.name = "show",
           .summary = "Show a namespace",
           .examples = {"serin namespace show shop db.yaml"},
           .parameters = {app, ns},
           .run = ShowNamespace},
          Guarded(
              {.name = "delete",
               .summary = "Delete a namespace from every cluster and environment",
               .examples = {"serin namespace delete shop db.yaml"},
               .parameters = {app, ns,
                              Flag("--force", "Even if clients read it or other apps override it"),
                              YesFlag()},
               .run = DeleteNamespace}),
          Guarded(
              {.name = "override",
               .summary = "Let a cluster override keys of another app's public namespace",
               .details =
                   "Then set and publish keys in APP/ENV/CLUSTER/NAMESPACE as in any namespace.",
               .examples = {"serin namespace override shop/dev common",
                            "serin namespace override shop/dev common --remove"},
               .parameters = {Positional("TARGET",
                                         "APP/ENV[/CLUSTER]; or APP/ENV/CLUSTER/NAMESPACE, without "
                                         "NAMESPACE after it"),
                              Optional(Positional("NAMESPACE", "The public namespace")),
                              Flag("--remove", "Delete the override, with its releases"),
                              Flag("--force", "Remove it even if clients read it"), YesFlag()},
               .run = OverrideNamespace}),
      }};
}

}  // namespace serin::cli
