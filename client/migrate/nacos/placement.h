#pragma once

#include <map>
#include <optional>
#include <string>

#include "client/migrate/nacos/choices.h"
#include "client/migrate/nacos/data.h"
#include "client/migrate/nacos/destination.h"

namespace serin::cli {

// Chooses a cluster for each tenant, an app for each group, and a namespace for each config. What
// is bound already stays where it is, and no two names ever share a place. Place all tenants first,
// and then all groups.
class Placement {
 public:
  Placement(const NacosChoices& choices, Destination& destination, const Warn& warn);

  absl::Status PlaceTenants();
  absl::Status PlaceGroup(const std::string& group);
  // Fails if a pattern would hand over an app that has things of its own.
  absl::Status CheckSplits();
  // `why_text`, if set, keeps it out of a properties namespace.
  absl::StatusOr<nacos::Target> PlaceConfig(const nacos::ConfigName& name,
                                            const std::string& app_name,
                                            const std::optional<std::string>& why_text);

  // Each is null if there is none. They include those that the migration is to make.
  const v1::NacosBinding* BindingOfTenant(const std::string& tenant) const;
  const v1::NacosBinding* BindingOfGroup(const std::string& group) const;
  const v1::NacosBinding* BindingOfConfig(const nacos::ConfigName& name) const;

 private:
  absl::Status PlaceTenant(const std::string& tenant, const Id& asked);
  // Whether a group may be bound to the app without the operator's word.
  absl::StatusOr<bool> MayJoin(const Id& app);
  // Why configs may not be split into the app, or empty if they may.
  absl::StatusOr<std::string> WhyNotSplitInto(const Id& app);
  // Empty if neither a pattern nor its app's name says.
  absl::StatusOr<Id> SplitAppOf(const nacos::ConfigName& name, const std::string& app_name);
  absl::StatusOr<Id> FreeNamespace(nacos::ConfigName name, const Id& app, const Id& cluster);
  void Bind(const v1::NacosName& source, const nacos::Target& target);

  const NacosChoices& choices_;
  Destination& destination_;
  const Warn& warn_;
  nacos::Bindings bindings_;
  std::map<std::string, Id> clusters_by_tenant_;
  // By the clusters' ids in lower case.
  std::map<std::string, std::string> tenants_by_cluster_;
};

}  // namespace serin::cli
