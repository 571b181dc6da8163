#pragma once

#include <optional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"

#include "common/model/nacos/names.h"

namespace serin::nacos {

// The only validators of a binding and its source. They return it in its one spelling.
absl::StatusOr<v1::NacosName> CheckedSource(const v1::NacosName& source);
absl::StatusOr<v1::NacosBinding> CheckedBinding(const v1::NacosBinding& binding);

// What a binding takes for itself, in lower case: `app//`, `/cluster/` or `app/cluster/namespace`.
std::string ClaimOf(const v1::NacosBinding& binding);

// One environment's bindings, and the one rule for which namespace a Nacos name means. Config
// replicas hold them all; others may load only the part that they need. Not thread-safe.
class Bindings {
 public:
  struct Meaning {
    // Letter case counts in Nacos, so the rule reaches only a namespace that is spelled like the
    // name. `spelled_key` is a stored namespace's, as Target gives it.
    bool Reaches(absl::string_view spelled_key) const;

    Target target;
    // Which of the target's ids are from a binding, and so match in any letter case.
    bool app_is_bound = false;
    bool cluster_is_bound = false;
    bool config_is_bound = false;
  };

  // Takes a binding that CheckedBinding has passed, and replaces any of the same source.
  void Put(const v1::NacosBinding& binding);
  // Both take a key of entries.h. Find gives null if there is none.
  void Erase(absl::string_view key);
  const v1::NacosBinding* Find(absl::string_view key) const;

  // Unset if the name has no binding, and the rule fails or leads to what is bound to other names.
  std::optional<Meaning> Resolve(const ConfigName& name) const;
  std::optional<Id> AppOf(absl::string_view group) const;
  std::optional<Id> ClusterOf(absl::string_view tenant) const;

  // Whether some binding has this ClaimOf.
  bool IsClaimed(absl::string_view claim) const { return claims_.contains(claim); }
  bool IsGroupBound(absl::string_view group) const;
  // Whether the app came from Nacos: a bound group, or a config of one that is not `only_config`,
  // is bound to it.
  bool IsFromNacos(const Id& app) const;

 private:
  void Count(const v1::NacosBinding& binding, int change);

  absl::flat_hash_map<std::string, v1::NacosBinding> by_key_;
  // How many bindings have each claim.
  absl::flat_hash_map<std::string, int> claims_;
  // By an app's key and then by group, how many bindings lead from the group to the app.
  absl::flat_hash_map<std::string, absl::flat_hash_map<std::string, int>> groups_of_apps_;
};

}  // namespace serin::nacos
