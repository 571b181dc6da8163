#include <algorithm>

#include "absl/strings/str_join.h"
#include "google/protobuf/empty.pb.h"

#include "client/cli/commands/guarded.h"
#include "client/cli/commands/nacos/nacos.h"
#include "client/cli/commands/parameters.h"
#include "common/base/quote.h"
#include "common/model/nacos/bindings.h"
#include "serin/v1/catalog.pb.h"

namespace serin::cli {
namespace {

v1::NacosName NacosSourceOf(const Arguments& args) {
  v1::NacosName source;
  source.set_tenant(args.Text("--tenant"));
  source.set_group(args.Text("--group"));
  source.set_data_id(args.Text("--data-id"));
  return source;
}

std::string NacosSourceText(const v1::NacosName& source) {
  if (source.data_id().empty())
    return source.group().empty() ? "tenant " + Quote(source.tenant())
                                  : "group " + Quote(source.group());
  return nacos::ConfigName{source.tenant(), source.group(), source.data_id()}.Describe();
}

std::string NacosTargetText(const v1::NacosBinding& binding, const std::string& env) {
  if (binding.app().empty()) return "cluster " + binding.cluster();
  if (binding.cluster().empty()) return "app " + binding.app();
  return absl::StrJoin({binding.app(), env, binding.cluster(), binding.namespace_()}, "/");
}

absl::Status ListNacosBindings(Invocation& run) {
  v1::ListNacosBindingsRequest request;
  ASSIGN_OR_RETURN(*request.mutable_parent(), EnvironmentName(run.args().Text("ENV")));
  return run.ListAndReport(request, &v1::ListNacosBindingsResponse::bindings,
                           {"TENANT", "GROUP", "DATA ID", "APP", "CLUSTER", "NAMESPACE"},
                           [](const v1::NacosBinding& binding) {
                             const v1::NacosName& source = binding.source();
                             Row row{source.tenant(), source.group(),    source.data_id(),
                                     binding.app(),   binding.cluster(), binding.namespace_()};
                             std::ranges::replace(row, std::string(), std::string("-"));
                             return row;
                           });
}

// A binding may come before its app, but more often the id is mistyped.
absl::Status WarnIfAppIsMissing(const std::string& app, Invocation& run) {
  if (app.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  const auto found = portal.Get<v1::GetAppRequest, v1::App>(ResourceName{.app = Id(app)}.str());
  if (absl::IsNotFound(found.status()))
    run.Warn(
        absl::StrCat("there is no app ", app, "; the name will lead to any that gets this id"));
  return absl::OkStatus();
}

absl::Status SetNacosBinding(Invocation& run) {
  v1::NacosBinding binding;
  *binding.mutable_source() = NacosSourceOf(run.args());
  binding.set_app(run.args().Text("--app"));
  binding.set_cluster(run.args().Text("--cluster"));
  binding.set_namespace_(run.args().Text("--namespace"));
  v1::SetNacosBindingRequest request;
  ASSIGN_OR_RETURN(*request.mutable_parent(), EnvironmentName(run.args().Text("ENV")));
  ASSIGN_OR_RETURN(*request.mutable_binding(), nacos::CheckedBinding(binding));
  request.set_force(run.args().Has("--force"));
  RETURN_IF_ERROR(WarnIfAppIsMissing(request.binding().app(), run));
  const std::string what =
      absl::StrCat(NacosSourceText(request.binding().source()), " to ",
                   NacosTargetText(request.binding(), run.args().Text("ENV")), ".");
  return ChangeAndReport<v1::NacosBinding>(run, request, "Bound " + what, "Would bind " + what);
}

absl::Status DeleteNacosBinding(Invocation& run) {
  v1::DeleteNacosBindingRequest request;
  ASSIGN_OR_RETURN(*request.mutable_parent(), EnvironmentName(run.args().Text("ENV")));
  ASSIGN_OR_RETURN(*request.mutable_source(), nacos::CheckedSource(NacosSourceOf(run.args())));
  request.set_force(run.args().Has("--force"));
  const std::string what = "the binding of " + NacosSourceText(request.source());
  return ChangeAndReport<google::protobuf::Empty>(
      run, request, "Deleted " + what + ".", "Would delete " + what + ".", "Delete " + what + "?");
}

}  // namespace

Command NacosBindingCommand() {
  const Parameter env = NacosEnvironmentParameter();
  const Parameter tenant = Option("--tenant", "TENANT",
                                  "The id of a Nacos namespace; for a config, `public` by default");
  const Parameter group =
      Option("--group", "GROUP", "A Nacos group; for a config, DEFAULT_GROUP by default");
  const Parameter data_id = Option("--data-id", "DATAID", "A config's dataId");
  const Parameter force = Flag("--force", "Even if live Nacos clients would lose a config");
  return {
      .name = "binding",
      .summary = "Say which cluster, app or namespace a Nacos name means",
      .details =
          "Without a binding, a tenant means the cluster, a group the app and a dataId the\n"
          "namespace that is spelled like it. What is bound answers to no other name.",
      .subcommands = {
          {.name = "list",
           .summary = "List an environment's bindings",
           .examples = {"serin nacos binding list prod"},
           .parameters = {env},
           .run = ListNacosBindings},
          Guarded(
              {.name = "set",
               .summary = "Bind a tenant to a cluster, a group to an app, or a config to all three",
               .examples = {"serin nacos binding set prod --tenant 7c1f-eu --cluster eu",
                            "serin nacos binding set prod --group SHOP_GROUP --app shop",
                            "serin nacos binding set prod --data-id shop.yaml --app shop "
                            "--cluster default --namespace main.yaml"},
               .parameters = {env, tenant, group, data_id,
                              Option("--app", "APP", "The app of a group or a config"),
                              Option("--cluster", "CLUSTER", "The cluster of a tenant or a config"),
                              Option("--namespace", "NAMESPACE", "The namespace of a config"),
                              force, DryRunFlag()},
               .run = SetNacosBinding}),
          Guarded({.name = "delete",
                   .summary = "Delete a binding, so that the name goes by its spelling again",
                   .examples = {"serin nacos binding delete prod --group SHOP_GROUP"},
                   .parameters = {env, tenant, group, data_id, force, DryRunFlag(), YesFlag()},
                   .run = DeleteNacosBinding}),
      }};
}

}  // namespace serin::cli
