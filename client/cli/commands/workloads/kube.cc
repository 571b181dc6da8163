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

// Unlike most durations, --propagation and --drain may be zero.
absl::StatusOr<google::protobuf::Duration> WaitSettingOf(const Arguments& args,
                                                         const std::string& option) {
  if (args.Text(option) == "0" || ParseDuration(args.Text(option)) == absl::ZeroDuration()) {
    return google::protobuf::Duration();
  }
  return DurationOf(args, option);
}

absl::Status BindToKubernetes(Invocation& run) {
  const Arguments& args = run.args();
  ASSIGN_OR_RETURN(const ResourceName app_env, AppEnvironmentOf(args));
  v1::SetBindingRequest request;
  v1::Binding& fields = *request.mutable_binding();
  fields.set_name(app_env.str());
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
  ASSIGN_OR_RETURN(const auto binding, run.Call<v1::Binding>(request));
  run.Report(binding, absl::StrCat("Bound ", DisplayName(binding.name()), " to namespace ",
                                   binding.namespace_(), " of cluster ", binding.cluster(), "."));
  return absl::OkStatus();
}

absl::Status UnbindFromKubernetes(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName app_env, AppEnvironmentOf(run.args()));
  return Delete<v1::DeleteBindingRequest>(run, app_env.str(), "the binding of " + app_env.target(),
                                          "");
}

absl::Status ListBindings(Invocation& run) {
  return run.ListAndReport(v1::ListBindingsRequest(), &v1::ListBindingsResponse::bindings,
                           {"APP/ENV", "CLUSTER", "NAMESPACE", "ISTIO", "PROPAGATION", "DRAIN"},
                           [](const v1::Binding& binding) -> Row {
                             return {DisplayName(binding.name()),
                                     binding.cluster(),
                                     binding.namespace_(),
                                     binding.istio_version(),
                                     DurationText(rpc::FromProto(binding.propagation())),
                                     DurationText(rpc::FromProto(binding.drain()))};
                           });
}

absl::Status ListKubernetesClusters(Invocation& run) {
  return run.ListAndReport(
      v1::ListKubernetesClustersRequest(), &v1::ListKubernetesClustersResponse::clusters,
      {"CLUSTER", "DEFAULT", "SERVER"}, [](const v1::KubernetesCluster& cluster) -> Row {
        return {cluster.id(), cluster.is_default() ? "yes" : "-",
                cluster.problem().empty() ? cluster.server() : cluster.problem()};
      });
}

}  // namespace

Command KubeCommand() {
  return {
      .name = "kube",
      .summary = "Manage bindings: the Kubernetes cluster and namespace in which an app runs",
      .details = "Only administrators can use these commands.",
      .subcommands = {
          {.name = "clusters",
           .summary = "List the Kubernetes clusters that apps can be bound to",
           .details =
               "They are the contexts of the admin service's --kubeconfig and, if it runs in a\n"
               "pod, `in-cluster`.",
           .examples = {"serin kube clusters"},
           .run = ListKubernetesClusters},
          {.name = "bind",
           .summary = "Bind an app to a Kubernetes namespace, or change its binding",
           .details =
               "The app's releasers can then run pods in that namespace, and Serin writes nothing\n"
               "outside it. Settings that are not given stay as they were. The namespace and\n"
               "cluster are fixed while the binding has workloads.",
           .examples = {"serin kube bind shop/prod --namespace prod",
                        "serin kube bind shop/prod --drain 2m"},
           .parameters =
               {AppEnvParameter(),
                WithShortName("-n", Option("--namespace", "NAME", "The Kubernetes namespace")),
                Option("--cluster", "NAME",
                       "The cluster; by default the kubeconfig's current context"),
                Option("--propagation", "DURATION",
                       "How long Istio's proxies get to learn of a change; by default 5s"),
                Option(
                    "--drain", "DURATION",
                    "How long pods keep running after their last route is removed; by default 30s"),
                Option("--istio-version", "VERSION",
                       "Of networking.istio.io: v1, the default, or v1beta1 before Istio 1.22"),
                Option("--cluster-domain", "DOMAIN",
                       "The domain in a Service's full name; by default cluster.local"),
                Flag("--force",
                     "Allow a new --cluster despite workloads, when the cluster was only renamed")},
           .run = BindToKubernetes},
          {.name = "list",
           .summary = "List the bindings",
           .examples = {"serin kube list"},
           .run = ListBindings},
          {.name = "unbind",
           .summary = "Delete a binding that has no workloads",
           .examples = {"serin kube unbind shop/prod"},
           .parameters = {AppEnvParameter(), YesFlag()},
           .run = UnbindFromKubernetes},
      }};
}

}  // namespace serin::cli
