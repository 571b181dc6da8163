#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "absl/base/call_once.h"
#include "absl/container/flat_hash_map.h"

#include "common/model/registry/service_index.h"
#include "config-service/core/discovery/listing.h"
#include "serin/internal/v1/registry.pb.h"

namespace serin::config {

// What the log says of one service. Its three groups of entries may come in any order.
class ServiceState {
 public:
  // Null or unset deletes.
  void Put(std::shared_ptr<const ServiceSettings> settings);
  void Put(const std::string& key, const std::optional<internal::v1::RegisteredInstance>& instance);
  void Put(const std::string& key, const std::optional<v1::Instance::Overlay>& overlay);

  bool empty() const { return settings_ == nullptr && layers_.empty(); }
  // Both are null if there is none.
  const std::shared_ptr<const ServiceSettings>& settings() const { return settings_; }
  SharedInstance Find(const std::string& key) const;

  // Made by the first reader after a change, so that changes cost nothing where nobody reads.
  std::shared_ptr<const Roster> roster() const;

 private:
  struct Layers {
    std::optional<internal::v1::RegisteredInstance> registered;
    std::optional<v1::Instance::Overlay> overlay;
    SharedInstance merged;
  };

  struct LazyRoster {
    absl::once_flag made;
    std::shared_ptr<const Roster> roster;
  };

  void Merge(const std::string& key);

  std::shared_ptr<const ServiceSettings> settings_;
  std::map<std::string, Layers> layers_;
  std::unique_ptr<LazyRoster> lazy_ = std::make_unique<LazyRoster>();
};

// One environment's registry, as of one revision.
struct RegistryState {
  // An empty service if there is none.
  const ServiceState& Service(absl::string_view key) const;
  // The key of the instance that a registration under this name makes. Empty if its service is new.
  std::string KeyOf(const ResourceName& instance) const;
  // Null if it is not registered.
  SharedInstance Instance(const std::string& key) const;

  int64_t revision = 0;
  absl::flat_hash_map<std::string, ServiceState> services;
  registry::ServiceIndex index;
};

}  // namespace serin::config
