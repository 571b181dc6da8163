// Apps, environments and clusters.

#include <set>

#include "absl/strings/str_split.h"

#include "common/apollo/app.h"
#include "common/apollo/environments.h"
#include "common/base/error.h"
#include "portal-service/apollo/objects.h"
#include "portal-service/apollo/path_resources.h"
#include "portal-service/apollo/routes.h"
#include "serin/v1/access.pb.h"
#include "serin/v1/catalog.pb.h"

namespace serin::portal {
namespace {

Json AppObject(const v1::App& app) {
  const std::string id = app.name().substr(app.name().rfind('/') + 1);
  return WithAudit({{"appId", id},
                    {"name", app.display_name().empty() ? id : app.display_name()},
                    {"orgId", app.organization_id()},
                    {"orgName", app.organization_name()},
                    {"ownerName", app.contact_name()},
                    {"ownerEmail", app.contact_email()}},
                   {app.creator(), app.create_time()}, {app.updater(), app.update_time()});
}

absl::StatusOr<std::vector<v1::App>> AllApps(const Exchange& exchange) {
  return rpc::ListAll(exchange, v1::ListAppsRequest(), &v1::ListAppsResponse::apps);
}

absl::StatusOr<Json> ListApps(Exchange& exchange, const ResourceName& /*resource*/) {
  std::set<std::string> wanted;
  const std::string ids = exchange.Parameter("appIds");
  for (const absl::string_view id : absl::StrSplit(ids, ',', absl::SkipWhitespace())) {
    wanted.insert(ResourceName{.app = Id(std::string(absl::StripAsciiWhitespace(id)))}.key());
  }
  ASSIGN_OR_RETURN(const std::vector<v1::App> apps, AllApps(exchange));
  Json list = Json::array();
  for (const v1::App& app : apps) {
    if (wanted.empty() || wanted.contains(absl::AsciiStrToLower(app.name())))
      list.push_back(AppObject(app));
  }
  return list;
}

absl::StatusOr<Json> CreateApp(Exchange& exchange, const ResourceName& /*resource*/) {
  ASSIGN_OR_RETURN(apollo::ObjectReader body, exchange.Body());
  apollo::ObjectReader fields(body.Get("app"));
  v1::CreateAppRequest request;
  request.set_app_id(fields.Required("appId"));
  *request.mutable_app() = apollo::AppIn(fields);
  std::vector<std::string> owners = body.Texts("admins");
  owners.push_back(fields.Required("ownerName"));
  RETURN_IF_ERROR(body.status());
  RETURN_IF_ERROR(Prefixed("app", fields.status()));
  // Checks every owner before anything is made, and ends up acting for the app's owner.
  for (const std::string& owner : owners) RETURN_IF_ERROR(exchange.ActFor(owner));

  ASSIGN_OR_RETURN(const auto app, exchange.Call<v1::App>(request));
  for (const std::string& owner : owners) {
    v1::GrantRoleRequest grant;
    grant.mutable_grant()->set_grantee("users/" + owner);
    grant.mutable_grant()->set_role(v1::ROLE_OWNER);
    grant.mutable_grant()->set_scope(app.name());
    RETURN_IF_ERROR(Prefixed("the app was created", exchange.Do(grant)));
  }
  return Json();
}

absl::StatusOr<Json> GetApp(Exchange& exchange, const ResourceName& resource) {
  const auto app = exchange.Get<v1::GetAppRequest, v1::App>(resource.str());
  if (absl::IsNotFound(app.status())) return Error(reasons::kInvalidField, app.status().message());
  RETURN_IF_ERROR(app.status());
  return AppObject(*app);
}

absl::StatusOr<Json> UpdateApp(Exchange& exchange, const ResourceName& resource) {
  ASSIGN_OR_RETURN(apollo::ObjectReader body, exchange.Body());
  const Id id(body.Required("appId"));
  v1::UpdateAppRequest request;
  *request.mutable_app() = apollo::AppIn(body);
  request.mutable_app()->set_name(resource.str());
  RETURN_IF_ERROR(body.status());
  if (id != resource.app) return Error(reasons::kInvalidField, "appId must be the path's");
  if (body.Has("ownerName")) RETURN_IF_ERROR(exchange.ActFor(request.app().contact_name()));
  RETURN_IF_ERROR(exchange.ActForOperator());
  ASSIGN_OR_RETURN(const auto app, exchange.Call<v1::App>(request));
  return AppObject(app);
}

template <typename Request>
absl::StatusOr<Json> Delete(Exchange& exchange, const ResourceName& resource) {
  Request request;
  request.set_name(resource.str());
  ASSIGN_OR_RETURN(const bool force, exchange.Flag("force"));
  request.set_force(force);
  RETURN_IF_ERROR(exchange.ActForOperator());
  RETURN_IF_ERROR(exchange.Do(request));
  return Json();
}

absl::StatusOr<Json> ListEnvironments(Exchange& exchange, const ResourceName& /*resource*/) {
  ASSIGN_OR_RETURN(const std::vector<Id> environments, EnvironmentsOf(exchange));
  Json list = Json::array();
  for (const Id& environment : environments)
    list.push_back(apollo::EnvironmentName(environment, environments));
  return list;
}

absl::StatusOr<Json> ListOrganizations(Exchange& exchange, const ResourceName& /*resource*/) {
  ASSIGN_OR_RETURN(const std::vector<v1::App> apps, AllApps(exchange));
  std::set<std::string> seen{""};
  Json list = Json::array();
  for (const v1::App& app : apps) {
    if (!seen.insert(app.organization_id()).second) continue;
    list.push_back({{"orgId", app.organization_id()}, {"orgName", app.organization_name()}});
  }
  return list;
}

absl::StatusOr<Json> ListClusters(Exchange& exchange, const ResourceName& resource) {
  v1::ListClustersRequest request;
  request.set_parent(resource.str());
  ASSIGN_OR_RETURN(const auto clusters,
                   rpc::ListAll(exchange, request, &v1::ListClustersResponse::clusters));
  ASSIGN_OR_RETURN(const std::vector<Id> environments, EnvironmentsOf(exchange));
  std::map<std::string, std::vector<std::string>> by_environment;
  for (const v1::Cluster& cluster : clusters) {
    ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(cluster.name()));
    by_environment[apollo::EnvironmentName(name.env, environments)].push_back(name.cluster.str());
  }
  Json list = Json::array();
  for (const auto& [environment, names] : by_environment)
    list.push_back({{"env", environment}, {"clusters", names}});
  return list;
}

absl::StatusOr<Json> ClusterObject(const absl::StatusOr<v1::Cluster>& cluster) {
  RETURN_IF_ERROR(cluster.status());
  ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(cluster->name()));
  return WithAudit({{"name", name.cluster.str()}, {"appId", name.app.str()}},
                   {cluster->creator(), cluster->create_time()});
}

absl::StatusOr<Json> GetCluster(Exchange& exchange, const ResourceName& resource) {
  return ClusterObject(exchange.Get<v1::GetClusterRequest, v1::Cluster>(resource.str()));
}

absl::StatusOr<Json> CreateCluster(Exchange& exchange, const ResourceName& resource) {
  ASSIGN_OR_RETURN(apollo::ObjectReader body, exchange.Body());
  v1::CreateClusterRequest request;
  request.set_parent(resource.str());
  request.set_cluster_id(body.Required("name"));
  const Id app(body.Required("appId"));
  const std::string creator = body.Required("dataChangeCreatedBy");
  RETURN_IF_ERROR(body.status());
  if (app != resource.app) return Error(reasons::kInvalidField, "appId must be the path's");
  RETURN_IF_ERROR(exchange.ActFor(creator));
  return ClusterObject(exchange.Call<v1::Cluster>(request));
}

}  // namespace

std::vector<Route> AppRoutes() {
  return {{"GET", "apps", ListApps},
          // A token sees only the apps that it has a role on anyway.
          {"GET", "apps/authorized", ListApps},
          {"POST", "apps", CreateApp},
          {"GET", "apps/{app}", GetApp},
          {"PUT", "apps/{app}", UpdateApp},
          {"DELETE", "apps/{app}", Delete<v1::DeleteAppRequest>},
          {"GET", "apps/{app}/envclusters", ListClusters},
          {"GET", "envs", ListEnvironments},
          {"GET", "organizations", ListOrganizations},
          {"POST", "envs/{env}/apps/{app}/clusters", CreateCluster},
          {"GET", "C", GetCluster},
          {"DELETE", "C", Delete<v1::DeleteClusterRequest>}};
}

}  // namespace serin::portal
