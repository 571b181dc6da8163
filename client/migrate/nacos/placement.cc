#include "client/migrate/nacos/placement.h"

#include <algorithm>

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/format.h"
#include "common/model/nacos/entries.h"
#include "common/model/registry/names.h"

namespace serin::cli {

Placement::Placement(const NacosChoices& choices, Destination& destination, const Warn& warn)
    : choices_(choices), destination_(destination), warn_(warn), bindings_(destination.bindings()) {
  // A tenant that the rule places has no binding, so only its configs show that it is there.
  for (const auto& [name, target] : destination.bound_configs()) {
    if (bindings_.ClusterOf(name.tenant) != target.cluster) continue;
    clusters_by_tenant_[name.tenant] = target.cluster;
    tenants_by_cluster_[target.cluster.key()] = name.tenant;
  }
}

const v1::NacosBinding* Placement::BindingOfTenant(const std::string& tenant) const {
  return bindings_.Find(nacos::KeyOfTenant(tenant));
}

const v1::NacosBinding* Placement::BindingOfGroup(const std::string& group) const {
  return bindings_.Find(nacos::KeyOfGroup(group));
}

const v1::NacosBinding* Placement::BindingOfConfig(const nacos::ConfigName& name) const {
  return bindings_.Find(nacos::KeyOfConfig(name));
}

void Placement::Bind(const v1::NacosName& source, const nacos::Target& target) {
  v1::NacosBinding binding;
  *binding.mutable_source() = source;
  binding.set_app(target.app.str());
  binding.set_cluster(target.cluster.str());
  binding.set_namespace_(target.ns.str());
  bindings_.Put(binding);
}

absl::Status Placement::PlaceTenants() {
  // Those whose clusters the operator has named have the first choice.
  for (const bool is_named : {true, false}) {
    for (const auto& [tenant, asked] : choices_.tenants) {
      if (asked.empty() != is_named) RETURN_IF_ERROR(PlaceTenant(tenant, asked));
    }
  }
  return absl::OkStatus();
}

absl::Status Placement::PlaceTenant(const std::string& tenant, const Id& asked) {
  const std::string title = "the tenant " + Quote(tenant);
  if (const v1::NacosBinding* bound = BindingOfTenant(tenant))
    clusters_by_tenant_[tenant] = Id(bound->cluster());
  if (const auto placed = clusters_by_tenant_.find(tenant); placed != clusters_by_tenant_.end()) {
    if (asked.empty() || asked == placed->second) return absl::OkStatus();
    return Error(reasons::kAlreadyExists, title, " is in the cluster ", placed->second.str(),
                 " already, and a migration does not move it");
  }
  const auto is_free = [this](const Id& cluster) {
    return !tenants_by_cluster_.contains(cluster.key()) &&
           !bindings_.IsClaimed(nacos::Target{.cluster = cluster}.key());
  };
  const std::optional<Id> by_rule = nacos::ClusterFor(tenant);
  Id cluster = asked;
  if (asked.empty())
    cluster = by_rule && is_free(*by_rule) ? *by_rule : nacos::DistinctCluster(tenant);
  if (!is_free(cluster)) {
    return Error(reasons::kAlreadyExists, title, " cannot go to the cluster ", cluster.str(),
                 ", which is another tenant's");
  }
  clusters_by_tenant_[tenant] = cluster;
  tenants_by_cluster_[cluster.key()] = tenant;
  if (by_rule && by_rule->str() == cluster.str()) return absl::OkStatus();
  if (asked.empty())
    warn_(absl::StrCat(title, " cannot have a cluster of its own name, and gets ", cluster.str()));
  v1::NacosName source;
  source.set_tenant(tenant);
  Bind(source, {.cluster = cluster});
  return absl::OkStatus();
}

// A group reaches all of its app, so it is not enough that configs were split into the app.
absl::StatusOr<bool> Placement::MayJoin(const Id& app) {
  if (!destination_.HasApp(app)) return true;
  if (!destination_.IsGroupsAppElsewhere(app)) return false;
  ASSIGN_OR_RETURN(const std::string own, destination_.OwnThingsOf(app));
  return own.empty();
}

absl::StatusOr<std::string> Placement::WhyNotSplitInto(const Id& app) {
  // One more config gives Nacos's users nothing more of such an app.
  if (destination_.bindings().IsFromNacos(app) ||
      bindings_.IsClaimed(nacos::Target{.app = app}.key())) {
    return "";
  }
  ASSIGN_OR_RETURN(const std::string own, destination_.OwnThingsOf(app));
  if (own.empty()) return "";
  const std::string meaning = absl::StrCat(
      "the app ", app.str(), " has ", own, " of its own in ", choices_.env.str(),
      ". With Nacos's configs in it, Nacos's users can register in its services, and its access ",
      "keys and roles reach those configs");
  if (std::ranges::count(choices_.shared_apps, app) == 0)
    return absl::StrCat(meaning, "; --share ", app.str(), " allows that");
  warn_(meaning);
  return "";
}

absl::Status Placement::CheckSplits() {
  for (const auto& [pattern, app] : choices_.splits) {
    ASSIGN_OR_RETURN(const std::string why_not, WhyNotSplitInto(app));
    if (!why_not.empty()) return Error(reasons::kInvalidField, "nothing was imported: ", why_not);
  }
  return absl::OkStatus();
}

absl::Status Placement::PlaceGroup(const std::string& group) {
  const std::string title = "the group " + Quote(group);
  const auto asked = choices_.apps_of_groups.find(group);
  const bool is_asked = asked != choices_.apps_of_groups.end();
  if (const v1::NacosBinding* bound = BindingOfGroup(group)) {
    if (!is_asked || asked->second == Id(bound->app())) return absl::OkStatus();
    return Error(reasons::kAlreadyExists, title, " is bound to the app ", bound->app(),
                 " already, and a migration does not move it");
  }
  std::optional<Id> app = is_asked ? asked->second : bindings_.AppOf(group);
  ASSIGN_OR_RETURN(const bool may_join, app ? MayJoin(*app) : false);
  if (!is_asked && !may_join) {
    const Id apart = nacos::DistinctApp(group);
    warn_(app ? absl::StrCat(title, " goes to the app ", apart.str(), ", since Serin has an app ",
                             app->str(), " already; to let Nacos's clients and users reach ",
                             "all of that instead, add --group ", group, "=", app->str())
              : absl::StrCat(title, " cannot have an app of its own name, and gets ", apart.str()));
    app = apart;
  } else if (!may_join) {
    warn_(absl::StrCat("Nacos's users who may read or write ", title, " can do so with all that ",
                       app->str(), " has in ", choices_.env.str()));
  }
  if (bindings_.IsClaimed(nacos::Target{.app = *app}.key())) {
    return Error(reasons::kAlreadyExists, title, " cannot go to the app ", app->str(),
                 ", which is another group's; --split can put its configs there");
  }
  v1::NacosName source;
  source.set_group(group);
  Bind(source, {.app = *app});
  return absl::OkStatus();
}

absl::StatusOr<Id> Placement::SplitAppOf(const nacos::ConfigName& name,
                                         const std::string& app_name) {
  for (const auto& [pattern, app] : choices_.splits) {
    if (pattern.Matches(name)) return app;
  }
  // Java's client says `unknown` unless it is given a name.
  if (!choices_.splits_by_app_name || name.group != registry::kDefaultGroup || app_name.empty() ||
      app_name == "unknown") {
    return Id();
  }
  const std::optional<Id> app = nacos::AppFor(app_name);
  std::string why_not = "no app can have that name";
  if (app) {
    ASSIGN_OR_RETURN(why_not, WhyNotSplitInto(*app));
  }
  if (why_not.empty()) return *app;
  warn_(absl::StrCat("the configs of the app name ", Quote(app_name), " go to the app ",
                     nacos::DistinctApp(app_name).str(), " unless --split names another, since ",
                     why_not));
  return nacos::DistinctApp(app_name);
}

absl::StatusOr<Id> Placement::FreeNamespace(nacos::ConfigName name, const Id& app,
                                            const Id& cluster) {
  ASSIGN_OR_RETURN(const auto* contents, destination_.ContentsOf(app));
  const auto is_free = [&](const Id& ns) {
    const std::string key = nacos::Target{app, cluster, ns}.key();
    return !bindings_.IsClaimed(key) && !contents->released.contains(key) &&
           !destination_.IsPublicName(ns);
  };
  if (const auto by_rule = nacos::NamespaceFor(name.data_id); by_rule && is_free(*by_rule))
    return *by_rule;
  // The group counts only in the hash.
  while (!is_free(nacos::DistinctNamespace(name))) name.group += '+';
  return nacos::DistinctNamespace(name);
}

absl::StatusOr<nacos::Target> Placement::PlaceConfig(const nacos::ConfigName& name,
                                                     const std::string& app_name,
                                                     const std::optional<std::string>& why_text) {
  ASSIGN_OR_RETURN(const Id split, SplitAppOf(name, app_name));
  nacos::Target target{split.empty() ? Id(BindingOfGroup(name.group)->app()) : split,
                       clusters_by_tenant_.at(name.tenant)};
  const auto bound = destination_.bound_configs().find(name);
  const bool is_bound = bound != destination_.bound_configs().end();
  if (is_bound) {
    target = bound->second;
    if (!split.empty() && split != target.app)
      warn_(absl::StrCat(name.Describe(), " stays in the app ", target.app.str(),
                         ", as it is bound"));
    if (!why_text || FormatOf(target.ns.str()) != Format::kProperties) return target;
  }
  nacos::ConfigName spelled = name;
  if (why_text) spelled.data_id += ".txt";
  ASSIGN_OR_RETURN(target.ns, FreeNamespace(spelled, target.app, target.cluster));
  const std::string place = target.In(choices_.env).target();
  if (why_text) {
    warn_(
        absl::StrCat(name.Describe(), " is kept as a text, in ", place, ": ", *why_text,
                     is_bound ? ". Nacos's clients no longer get " + bound->second.ns.str() : ""));
  } else if (target.ns != nacos::NamespaceFor(name.data_id)) {
    warn_(absl::StrCat(name.Describe(), " cannot have a namespace of its own name, and gets ",
                       place));
  }
  Bind(name.ToProto(), target);
  return target;
}

}  // namespace serin::cli
