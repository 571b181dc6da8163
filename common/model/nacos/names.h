#pragma once

#include <compare>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/id.h"
#include "common/model/resource_name.h"
#include "serin/v1/nacos.pb.h"

// Nacos's names, and the ids that they stand for where nothing is bound.
namespace serin::nacos {

inline constexpr absl::string_view kPublicTenant = "public";

// What Nacos calls a config. Letter case counts, and any character may occur.
struct ConfigName {
  // An empty tenant or group is the default one. Refuses a part that is too long, or has a control
  // character.
  static absl::StatusOr<ConfigName> From(absl::string_view tenant, absl::string_view group,
                                         absl::string_view data_id);
  static absl::StatusOr<ConfigName> From(const v1::NacosName& name);

  v1::NacosName ToProto() const;
  // For messages: `"orders.yaml" of group "shop" in tenant "public"`.
  std::string Describe() const;

  auto operator<=>(const ConfigName&) const = default;

  std::string tenant;
  std::string group;
  std::string data_id;
};

// A namespace, in whichever environment.
struct Target {
  ResourceName In(const Id& env) const { return {app, env, cluster, ns}; }
  // As Directory::Key.
  std::string key() const;
  // The same, with the ids as they are spelled.
  std::string spelled_key() const;

  bool operator==(const Target&) const = default;

  Id app;
  Id cluster;
  Id ns;
};

// The rule. Each is unset for a name that no id can spell, or that would meet another's.
std::optional<Id> AppFor(absl::string_view group);
std::optional<Id> ClusterFor(absl::string_view tenant);
std::optional<Id> NamespaceFor(absl::string_view data_id);

// For a name that the rule cannot place: an id made of what is legal in it and a hash of all of it.
// A namespace's keeps the format that the rule would give it.
Id DistinctApp(absl::string_view group);
Id DistinctCluster(absl::string_view tenant);
Id DistinctNamespace(const ConfigName& name);

}  // namespace serin::nacos
