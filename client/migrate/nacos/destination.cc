#include "client/migrate/nacos/destination.h"

#include <algorithm>

#include "client/migrate/open_apps.h"
#include "common/base/macros.h"
#include "serin/v1/branches.pb.h"
#include "serin/v1/drafts.pb.h"
#include "serin/v1/keys.pb.h"
#include "serin/v1/registry.pb.h"

namespace serin::cli {

absl::StatusOr<Destination> Destination::Load(const Portal& portal, const Id& env) {
  Destination destination(portal, env);
  ASSIGN_OR_RETURN(destination.open_apps_, ListOpenApps(portal, env));
  RETURN_IF_ERROR(destination.LoadBindings());
  ASSIGN_OR_RETURN(const auto apps,
                   portal.List(v1::ListAppsRequest(), &v1::ListAppsResponse::apps));
  for (const v1::App& app : apps) {
    ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(app.name()));
    destination.apps_.insert(name.app.key());
  }
  ASSIGN_OR_RETURN(const auto definitions,
                   portal.List(v1::ListPublicNamespacesRequest(),
                               &v1::ListNamespaceDefinitionsResponse::definitions));
  for (const v1::NamespaceDefinition& definition : definitions) {
    ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(definition.name()));
    destination.public_names_.insert(name.ns.key());
  }
  return destination;
}

absl::Status Destination::LoadBindings() {
  ASSIGN_OR_RETURN(
      const auto environments,
      portal_->List(v1::ListEnvironmentsRequest(), &v1::ListEnvironmentsResponse::environments));
  for (const v1::Environment& environment : environments) {
    v1::ListNacosBindingsRequest request;
    request.set_parent(environment.name());
    ASSIGN_OR_RETURN(const auto listed,
                     portal_->List(request, &v1::ListNacosBindingsResponse::bindings));
    ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(environment.name()));
    nacos::Bindings& bindings = name.env == env_ ? bindings_ : bindings_elsewhere_.emplace_back();
    for (const v1::NacosBinding& binding : listed) {
      bindings.Put(binding);
      if (name.env != env_ || binding.namespace_().empty()) continue;
      ASSIGN_OR_RETURN(const auto config, nacos::ConfigName::From(binding.source()));
      bound_configs_[config] = {Id(binding.app()), Id(binding.cluster()), Id(binding.namespace_())};
    }
  }
  return absl::OkStatus();
}

bool Destination::IsGroupsAppElsewhere(const Id& app) const {
  return std::ranges::any_of(bindings_elsewhere_, [&app](const nacos::Bindings& bindings) {
    return bindings.IsClaimed(nacos::Target{.app = app}.key());
  });
}

absl::StatusOr<const Destination::AppContents*> Destination::ContentsOf(const Id& app) {
  const auto [known, is_new] = contents_.try_emplace(app.key());
  AppContents& contents = known->second;
  if (!is_new || !HasApp(app)) return &contents;
  v1::ListNamespacesRequest request;
  request.set_parent(ResourceName{.app = app, .env = env_}.str());
  ASSIGN_OR_RETURN(const auto listed,
                   portal_->List(request, &v1::ListNamespacesResponse::namespaces));
  for (const v1::Namespace& ns : listed) {
    ASSIGN_OR_RETURN(const ResourceName name, ResourceName::Parse(ns.name()));
    const std::string key = nacos::Target{name.app, name.cluster, name.ns}.key();
    contents.namespaces.insert(key);
    if (ns.current_release() != 0) contents.released.insert(key);
    if (!bindings_.IsClaimed(key)) contents.unbound.push_back(ns);
  }
  return &contents;
}

absl::StatusOr<bool> Destination::HasServices(const Id& app) {
  if (!apps_with_services_) {
    v1::ListServicesRequest request;
    request.set_parent(ResourceName{.env = env_}.str());
    ASSIGN_OR_RETURN(const auto services,
                     portal_->List(request, &v1::ListServicesResponse::services));
    apps_with_services_.emplace();
    for (const v1::Service& service : services)
      apps_with_services_->insert(Id(service.app()).key());
  }
  return apps_with_services_->contains(app.key());
}

absl::StatusOr<std::string> Destination::FindOwnThings(const Id& app) {
  if (!HasApp(app)) return "";
  ASSIGN_OR_RETURN(const AppContents* contents, ContentsOf(app));
  if (std::ranges::any_of(contents->unbound, &v1::Namespace::current_release)) return "releases";
  ASSIGN_OR_RETURN(const bool has_services, HasServices(app));
  if (has_services) return "services";
  v1::ListAccessKeysRequest of_keys;
  of_keys.set_parent(ResourceName{.app = app, .env = env_}.str());
  ASSIGN_OR_RETURN(const auto keys,
                   portal_->List(of_keys, &v1::ListAccessKeysResponse::access_keys, 1));
  if (!keys.empty()) return "access keys";
  for (const v1::Namespace& ns : contents->unbound) {
    ASSIGN_OR_RETURN(const auto draft, (portal_->Get<v1::GetDraftRequest, v1::Draft>(ns.name())));
    if (!draft.items().empty()) return "drafts";
    v1::ListBranchesRequest of_branches;
    of_branches.set_parent(ns.name());
    ASSIGN_OR_RETURN(const auto branches,
                     portal_->List(of_branches, &v1::ListBranchesResponse::branches, 1));
    if (!branches.empty()) return "branches";
  }
  return "";
}

absl::StatusOr<std::string> Destination::OwnThingsOf(const Id& app) {
  if (!own_things_.contains(app.key())) {
    ASSIGN_OR_RETURN(std::string things, FindOwnThings(app));
    own_things_[app.key()] = std::move(things);
  }
  return own_things_.at(app.key());
}

}  // namespace serin::cli
