#include "client/migrate/nacos/destination.h"

#include <algorithm>

#include "client/migrate/open_apps.h"
#include "common/base/macros.h"
#include "serin/v1/catalog.pb.h"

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

bool Destination::IsFromNacos(const Id& app) const {
  const auto has_it = [&app](const nacos::Bindings& some) { return some.IsFromNacos(app); };
  return has_it(bindings_) || std::ranges::any_of(bindings_elsewhere_, has_it);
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
    if (ns.current_release() == 0) continue;
    contents.released.insert(key);
    if (!bindings_.IsClaimed(key)) contents.has_own_releases = true;
  }
  return &contents;
}

}  // namespace serin::cli
