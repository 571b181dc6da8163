#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "client/cli/framework/invocation.h"
#include "client/migrate/nacos/placement.h"

namespace serin::cli {

// Nacos's configs, each with its place in Serin. All that it is given must outlive it.
class PlacedConfigs {
 public:
  PlacedConfigs(const NacosData& data, const NacosChoices& choices, Destination& destination,
                const Warn& warn)
      : data_(data),
        choices_(choices),
        destination_(destination),
        warn_(warn),
        placement_(choices, destination, warn) {}

  // Reads every text that Nacos serves, and fails after naming each that cannot come.
  // `permitted_groups` are those that users' permissions name.
  absl::Status Place(const std::set<std::string>& permitted_groups, Invocation& run);

  std::vector<Id> apps() const;
  size_t count() const { return count_; }

  void AddTenants(ImportBatcher& batcher) const;
  absl::Status AddApp(const Id& app, ImportBatcher& batcher);
  // The configs that an earlier run may have brought, and that Nacos has deleted since.
  absl::Status AddRemovals(ImportBatcher& batcher) const;

 private:
  struct App {
    Id id;
    std::set<std::string> groups;
    std::map<nacos::ConfigName, nacos::Target> configs;
  };

  absl::Status PlaceGroups(std::set<std::string> groups);
  absl::Status PlaceConfig(const nacos::ConfigName& name, const NacosListing& listing);
  App& AppCalled(const Id& id);
  void WarnOfIdlePatterns() const;
  absl::Status OpenApp(const Id& app, ImportBatcher& batcher);
  absl::Status AddConfig(const nacos::ConfigName& name, const nacos::Target& target,
                         ImportBatcher& batcher);
  void AddBinding(const v1::NacosBinding& binding, v1::ImportDataRequest& request) const;

  const NacosData& data_;
  const NacosChoices& choices_;
  Destination& destination_;
  const Warn& warn_;
  Placement placement_;
  // By their ids in lower case.
  std::map<std::string, App> apps_;
  size_t count_ = 0;
};

}  // namespace serin::cli
