#include "client/cli/commands/commands.h"
#include "client/cli/commands/deletion.h"
#include "client/cli/commands/describe.h"
#include "client/cli/commands/guarded.h"
#include "client/cli/commands/parameters.h"
#include "client/cli/framework/invocation.h"
#include "client/cli/input/target.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "serin/v1/catalog.pb.h"

namespace serin::cli {
namespace {

// Takes "shop/dev eu", and "shop/dev/eu" as lists print it.
absl::StatusOr<ResourceName> ClusterOf(const Arguments& args) {
  std::string path = args.Text("APP/ENV");
  if (args.Has("CLUSTER")) absl::StrAppend(&path, "/", args.Text("CLUSTER"));
  ASSIGN_OR_RETURN(ResourceName name, ParsePath(path));
  if (name.kind() == NameKind::kCluster) return name;
  return Error(reasons::kInvalidName, Quote(path),
               " is not a cluster: write APP/ENV CLUSTER, such as shop/dev eu");
}

absl::Status CreateCluster(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, ClusterOf(run.args()));
  v1::CreateClusterRequest request;
  request.set_parent(name.AppEnvironment().str());
  request.set_cluster_id(name.cluster.str());
  request.mutable_cluster()->set_description(run.args().Text("--description"));
  ASSIGN_OR_RETURN(const auto cluster, run.Call<v1::Cluster>(request));
  run.Report(cluster, "Created cluster " + DisplayName(cluster.name()) + ".");
  return absl::OkStatus();
}

absl::Status ListClusters(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName parent, ParsePath(run.args().Text("APP[/ENV]")));
  if (!parent.cluster.empty() || !parent.branch.empty()) {
    return Error(reasons::kInvalidName, "name an app or APP/ENV, such as shop/dev");
  }
  v1::ListClustersRequest request;
  request.set_parent(parent.str());
  return run.ListAndReport(request, &v1::ListClustersResponse::clusters, {"CLUSTER", "DESCRIPTION"},
                           [](const v1::Cluster& cluster) -> Row {
                             return {DisplayName(cluster.name()), cluster.description()};
                           });
}

absl::Status ShowCluster(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, ClusterOf(run.args()));
  ASSIGN_OR_RETURN(const auto cluster, run.Get<v1::GetClusterRequest, v1::Cluster>(name.str()));
  run.Report(cluster, Tabulate({{"Cluster:", DisplayName(cluster.name())},
                                {"Description:", cluster.description()},
                                {"Created:", TimeText(cluster.create_time())}}));
  return absl::OkStatus();
}

absl::Status DeleteCluster(Invocation& run) {
  ASSIGN_OR_RETURN(const ResourceName name, ClusterOf(run.args()));
  return Delete<v1::DeleteClusterRequest>(run, name.str(), "cluster " + name.target(),
                                          ", and move its clients to `default`");
}

}  // namespace

Command ClusterCommand() {
  const Parameter parent = Positional(
      "APP/ENV", "The app and environment; or APP/ENV/CLUSTER, without CLUSTER after it");
  const Parameter cluster = Optional(Positional("CLUSTER", "The cluster's name"));
  return {
      .name = "cluster",
      .summary = "Manage clusters: groups of an app's instances, such as data centres",
      .subcommands = {
          {.name = "create",
           .summary = "Add a cluster; its clients get `default`'s releases until it has its own",
           .examples = {"serin cluster create shop/dev eu"},
           .parameters = {parent, cluster, DescriptionOption()},
           .run = CreateCluster},
          {.name = "list",
           .summary = "List an app's clusters",
           .examples = {"serin cluster list shop/dev"},
           .parameters = {Positional("APP[/ENV]", "An app, or one of its environments")},
           .run = ListClusters},
          {.name = "show",
           .summary = "Show a cluster",
           .examples = {"serin cluster show shop/dev eu"},
           .parameters = {parent, cluster},
           .run = ShowCluster},
          Guarded({.name = "delete",
                   .summary = "Delete a cluster, with its drafts and releases",
                   .examples = {"serin cluster delete shop/dev eu"},
                   .parameters = {parent, cluster,
                                  Flag("--force", "Even if clients read its releases"), YesFlag()},
                   .run = DeleteCluster}),
      }};
}

}  // namespace serin::cli
