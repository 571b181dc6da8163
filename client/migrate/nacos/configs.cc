#include "client/migrate/nacos/configs.h"

#include <algorithm>

#include "absl/strings/match.h"

#include "client/migrate/import.h"
#include "client/migrate/nacos/content.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"
#include "common/model/limits.h"
#include "common/model/registry/names.h"

namespace serin::cli {

PlacedConfigs::App& PlacedConfigs::AppCalled(const Id& id) {
  return apps_.try_emplace(id.key(), App{id}).first->second;
}

std::vector<Id> PlacedConfigs::apps() const {
  return ToVector(apps_, [](const auto& keyed) { return keyed.second.id; });
}

// A group gets its app even if all its configs go to others, and DEFAULT_GROUP even if it has none.
// Clients ask for many configs that do not exist, and must be told so and not be refused.
// So does a group that only a permission names: unbound, it would lead its user to whichever app
// has that name, now or later.
absl::Status PlacedConfigs::PlaceGroups(std::set<std::string> groups) {
  groups.emplace(registry::kDefaultGroup);
  for (const auto& [name, listing] : data_.configs()) {
    if (choices_.Brings(name) && !listing.is_deleted) groups.insert(name.group);
  }
  // Those whose apps the operator has named have the first choice.
  std::vector<std::string> in_order = MapKeys(choices_.apps_of_groups);
  in_order.insert(in_order.end(), groups.begin(), groups.end());
  for (const std::string& group : in_order) {
    RETURN_IF_ERROR(placement_.PlaceGroup(group));
    AppCalled(Id(placement_.BindingOfGroup(group)->app())).groups.insert(group);
  }
  return absl::OkStatus();
}

absl::Status PlacedConfigs::PlaceConfig(const nacos::ConfigName& name,
                                        const NacosListing& listing) {
  // Its warnings come when it is read for the plan.
  ASSIGN_OR_RETURN(const NacosConfig config,
                   data_.Read(name, /*with_history=*/false, [](const std::string& /*warning*/) {}));
  RETURN_IF_ERROR(CheckCanBeServed(config));
  std::optional<std::string> why_text;
  if (absl::EndsWith(name.data_id, ".properties"))
    why_text = MatchesAny(choices_.as_text, name) ? "--as-text says so" : WhyNotAsKeys(config);
  ASSIGN_OR_RETURN(const nacos::Target target,
                   placement_.PlaceConfig(name, listing.app_name, why_text));
  App& app = AppCalled(target.app);
  app.groups.insert(name.group);
  app.configs[name] = target;
  ++count_;
  return absl::OkStatus();
}

void PlacedConfigs::WarnOfIdlePatterns() const {
  for (const auto& patterns : {MapKeys(choices_.splits), choices_.as_text, choices_.skipped}) {
    for (const ConfigPattern& pattern : patterns) {
      const auto matches = [&pattern](const auto& config) { return pattern.Matches(config.first); };
      if (std::ranges::none_of(data_.configs(), matches))
        warn_(absl::StrCat("the pattern ", Quote(pattern.str()), " matches no config"));
    }
  }
}

absl::Status PlacedConfigs::Place(const std::set<std::string>& permitted_groups, Invocation& run) {
  WarnOfIdlePatterns();
  RETURN_IF_ERROR(placement_.PlaceTenants());
  RETURN_IF_ERROR(PlaceGroups(permitted_groups));
  RETURN_IF_ERROR(placement_.CheckSplits());
  bool has_faults = false;
  size_t done = 0;
  for (const auto& [name, listing] : data_.configs()) {
    run.err().ShowProgress(ProgressLine("Reading", done++, data_.configs().size(), "config"));
    if (!choices_.Brings(name) || listing.is_deleted) continue;
    const absl::Status placed = PlaceConfig(name, listing);
    if (placed.ok()) continue;
    run.err().EndProgress();
    if (!IsFaultInData(placed)) return Prefixed("nothing was imported", placed);
    run.err().Print(absl::StrCat(name.Describe(), ": ", placed.message()), Colour::kRed);
    has_faults = true;
  }
  run.err().EndProgress();
  return has_faults ? FaultsWereNamed() : absl::OkStatus();
}

void PlacedConfigs::AddBinding(const v1::NacosBinding& binding,
                               v1::ImportDataRequest& request) const {
  v1::ImportedNacosBinding& imported = *request.add_nacos_bindings();
  imported.set_parent(ResourceName{.env = choices_.env}.str());
  *imported.mutable_binding() = binding;
}

void PlacedConfigs::AddTenants(ImportBatcher& batcher) const {
  for (const auto& [tenant, cluster] : choices_.tenants) {
    if (const v1::NacosBinding* binding = placement_.BindingOfTenant(tenant))
      AddBinding(*binding, batcher.request());
  }
}

absl::Status PlacedConfigs::OpenApp(const Id& app, ImportBatcher& batcher) {
  const ResourceName name{.app = app, .env = choices_.env};
  std::string own;
  if (!destination_.IsOpen(app)) {
    ASSIGN_OR_RETURN(own, destination_.OwnThingsOf(app));
  }
  if (own.empty()) {
    batcher.request().add_open_apps(name.str());
  } else {
    batcher.Warn(absl::StrCat(name.target(), " is not opened, since it has ", own, " of its own; ",
                              "`serin app open ", name.target(), "` lets anybody read all of it"));
  }
  return absl::OkStatus();
}

absl::Status PlacedConfigs::AddConfig(const nacos::ConfigName& name, const nacos::Target& target,
                                      ImportBatcher& batcher) {
  const Warn warn = [&batcher](const std::string& warning) { batcher.Warn(warning); };
  ASSIGN_OR_RETURN(const NacosConfig config, data_.Read(name, /*with_history=*/true, warn));
  // One part, so that no client ever finds the namespace without the binding that reserves it.
  v1::ImportDataRequest part;
  ASSIGN_OR_RETURN(*part.add_namespaces(), NamespaceOf(config, target.In(choices_.env), warn));
  AddBinding(*placement_.BindingOfConfig(name), part);
  ASSIGN_OR_RETURN(const auto* contents, destination_.ContentsOf(target.app));
  if (!contents->namespaces.contains(target.key())) {
    v1::NamespaceDefinition& definition = *part.add_definitions();
    definition.set_name(ResourceName{.app = target.app, .ns = target.ns}.str());
    definition.set_description(
        Shorten(data_.configs().at(name).description, limits::kDescriptionBytes / 2));
  }
  return batcher.Add(part);
}

absl::Status PlacedConfigs::AddApp(const Id& app, ImportBatcher& batcher) {
  const App& placed = apps_.at(app.key());
  v1::ImportDataRequest& request = batcher.request();
  request.add_apps()->set_name(ResourceName{.app = app}.str());
  for (const std::string& group : placed.groups)
    AddBinding(*placement_.BindingOfGroup(group), request);
  std::map<std::string, std::string> titles = data_.tenants();
  std::set<std::string> clusters;
  for (const auto& [name, target] : placed.configs) {
    if (!clusters.insert(target.cluster.key()).second) continue;
    v1::Cluster& cluster = *request.add_clusters();
    cluster.set_name(ResourceName{app, choices_.env, target.cluster}.str());
    cluster.set_description(titles[name.tenant]);
  }
  if (!choices_.had_sign_in) RETURN_IF_ERROR(OpenApp(app, batcher));
  for (const auto& [name, target] : placed.configs)
    RETURN_IF_ERROR(AddConfig(name, target, batcher));
  return absl::OkStatus();
}

absl::Status PlacedConfigs::AddRemovals(ImportBatcher& batcher) const {
  const Warn warn = [&batcher](const std::string& warning) { batcher.Warn(warning); };
  std::vector<std::string> missing;
  for (const auto& [name, target] : destination_.bound_configs()) {
    const auto listed = data_.configs().find(name);
    const bool is_listed = listed != data_.configs().end();
    if (!choices_.Covers(name) || (is_listed && !listed->second.is_deleted)) continue;
    if (!is_listed && !choices_.deletes_missing) {
      missing.push_back(absl::StrCat(name.tenant, "/", name.group, "/", name.data_id));
      continue;
    }
    NacosConfig config{.versions = {NacosVersion()}};
    if (is_listed) {
      ASSIGN_OR_RETURN(config, data_.Read(name, /*with_history=*/true, warn));
    }
    ASSIGN_OR_RETURN(v1::ImportedNamespace ns, NamespaceOf(config, target.In(choices_.env), warn));
    RETURN_IF_ERROR(batcher.Add(std::move(ns)));
  }
  if (!missing.empty()) {
    warn(absl::StrCat("Nacos's data lacks ", QuoteSome(missing), ", which stay as they are here; ",
                      "--delete-missing removes those that an earlier run brought"));
  }
  return absl::OkStatus();
}

}  // namespace serin::cli
