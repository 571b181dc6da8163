#include "client/cli/commands/commands.h"
#include "client/cli/commands/deletion.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/commands/rollouts/verdict_text.h"
#include "client/cli/commands/workloads/workload_change.h"
#include "client/cli/input/target.h"
#include "common/model/api/time.h"
#include "common/model/duration.h"
#include "serin/v1/kubernetes.pb.h"

namespace serin::cli {
namespace {

// Unlike most spans, these may be zero.
absl::StatusOr<google::protobuf::Duration> WaitSettingOf(const Arguments& args,
                                                         const std::string& option) {
  if (args.Text(option) == "0" || ParseDuration(args.Text(option)) == absl::ZeroDuration()) {
    return google::protobuf::Duration();
  }
  return SpanOf(args, option);
}

absl::Status BindToKubernetes(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName place, ParsePlace(args.Text("APP/ENV")));
  v1::SetBindingRequest request;
  v1::Binding& fields = *request.mutable_binding();
  fields.set_name(place.str());
  fields.set_cluster(args.Text("--cluster"));
  fields.set_namespace_(args.Text("--namespace"));
  fields.set_istio_version(args.Text("--istio-version"));
  fields.set_cluster_domain(args.Text("--cluster-domain"));
  if (args.Has("--propagation")) {
    ASSIGN_OR_RETURN(*fields.mutable_propagation(), WaitSettingOf(args, "--propagation"));
  }
  if (args.Has("--drain")) {
    ASSIGN_OR_RETURN(*fields.mutable_drain(), WaitSettingOf(args, "--drain"));
  }
  request.set_force(args.Has("--force"));
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const auto binding, portal.Call<v1::Binding>(request));
  run.Report(binding, absl::StrCat("Bound ", DisplayName(binding.name()), " to namespace ",
                                   binding.namespace_(), " of cluster ", binding.cluster(), "."));
  return absl::OkStatus();
}

absl::Status UnbindFromKubernetes(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName place, ParsePlace(run.args().Text("APP/ENV")));
  return Delete<v1::DeleteBindingRequest>(run, place.str(), "the binding of " + place.target(), "");
}

absl::Status ListBindings(Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const auto bindings,
                   portal.List(v1::ListBindingsRequest(), &v1::ListBindingsResponse::bindings));
  run.ReportList(bindings, {"APP/ENV", "CLUSTER", "NAMESPACE", "ISTIO", "PROPAGATION", "DRAIN"},
                 [](const v1::Binding& binding) -> Row {
                   return {DisplayName(binding.name()),
                           binding.cluster(),
                           binding.namespace_(),
                           binding.istio_version(),
                           SpanText(rpc::FromProto(binding.propagation())),
                           SpanText(rpc::FromProto(binding.drain()))};
                 });
  return absl::OkStatus();
}

absl::Status ListKubernetesClusters(Invocation& run) {
  ASSIGN_OR_RETURN(const Portal portal, run.Connect());
  ASSIGN_OR_RETURN(const auto clusters, portal.List(v1::ListKubernetesClustersRequest(),
                                                    &v1::ListKubernetesClustersResponse::clusters));
  run.ReportList(clusters, {"CLUSTER", "DEFAULT", "SERVER"},
                 [](const v1::KubernetesCluster& cluster) -> Row {
                   return {cluster.id(), cluster.is_default() ? "yes" : "-",
                           cluster.problem().empty() ? cluster.server() : cluster.problem()};
                 });
  return absl::OkStatus();
}

}  // namespace

Command KubeCommand() {
  return {
      .name = "kube",
      .summary = "Say in which Kubernetes cluster and namespace each app's workloads run",
      .details = "Only an administrator can.",
      .subcommands = {
          {.name = "clusters",
           .summary = "List the contexts of the admin service's --kubeconfig, and in-cluster",
           .examples = {"serin kube clusters"},
           .run = ListKubernetesClusters},
          {.name = "bind",
           .summary = "Let an app's releasers run pods in a namespace, or change how",
           .details =
               "Whatever is not given stays as it was. Serin writes nothing outside the namespace.",
           .examples = {"serin kube bind shop/prod --namespace prod",
                        "serin kube bind shop/prod --drain 2m"},
           .parameters =
               {PlaceParameter(),
                WithShortName("-n", Option("--namespace", "NAME", "The Kubernetes namespace")),
                Option("--cluster", "NAME", "By default the kubeconfig's current context"),
                Option("--propagation", "DURATION",
                       "Time for the proxies to learn of a change; by default 5s"),
                Option("--drain", "DURATION",
                       "How long pods outlive their last route; by default 30s"),
                Option("--istio-version", "VERSION", "v1 by default, or v1beta1 before Istio 1.22"),
                Option("--cluster-domain", "DOMAIN", "By default cluster.local"),
                Flag("--force", "Change --cluster under workloads, if it has only been renamed")},
           .run = BindToKubernetes},
          {.name = "list",
           .summary = "List the bindings",
           .examples = {"serin kube list"},
           .run = ListBindings},
          {.name = "unbind",
           .summary = "Delete a binding that has no workloads",
           .examples = {"serin kube unbind shop/prod"},
           .parameters = {PlaceParameter(), YesFlag()},
           .run = UnbindFromKubernetes},
      }};
}

}  // namespace serin::cli
