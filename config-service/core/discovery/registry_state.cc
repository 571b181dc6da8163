#include "config-service/core/discovery/registry_state.h"

#include <utility>
#include <vector>

#include "common/model/registry/names.h"

namespace serin::config {

void ServiceState::Put(std::shared_ptr<const ServiceSettings> settings) {
  settings_ = std::move(settings);
  lazy_ = std::make_unique<LazyRoster>();
}

void ServiceState::Put(const std::string& key,
                       const std::optional<internal::v1::RegisteredInstance>& instance) {
  layers_[key].registered = instance;
  Merge(key);
}

void ServiceState::Put(const std::string& key,
                       const std::optional<v1::Instance::Overlay>& overlay) {
  layers_[key].overlay = overlay;
  Merge(key);
}

void ServiceState::Merge(const std::string& key) {
  auto& [registered, overlay, merged] = layers_[key];
  merged = nullptr;
  if (registered) {
    merged = std::make_shared<const v1::Instance>(
        registry::WithOverlay(*registered, overlay ? &*overlay : nullptr));
  } else if (!overlay) {
    layers_.erase(key);
  }
  lazy_ = std::make_unique<LazyRoster>();
}

SharedInstance ServiceState::Find(const std::string& key) const {
  const auto found = layers_.find(key);
  return found == layers_.end() ? nullptr : found->second.merged;
}

std::shared_ptr<const Roster> ServiceState::roster() const {
  absl::call_once(lazy_->made, [this] {
    std::vector<SharedInstance> instances;
    instances.reserve(layers_.size());
    for (const auto& [key, layers] : layers_) {
      if (layers.merged != nullptr) instances.push_back(layers.merged);
    }
    lazy_->roster = std::make_shared<const Roster>(
        settings_ == nullptr ? std::make_shared<const ServiceSettings>() : settings_,
        std::move(instances));
  });
  return lazy_->roster;
}

const ServiceState& RegistryState::Service(absl::string_view key) const {
  static const ServiceState* const kNone = new ServiceState;
  const auto found = services.find(key);
  return found == services.end() ? *kNone : found->second;
}

std::string RegistryState::KeyOf(const ResourceName& instance) const {
  const auto* service = index.Find(instance, registry::Match::kExact);
  return service == nullptr ? "" : registry::InstanceKeyUnder(service->key, instance.instance);
}

SharedInstance RegistryState::Instance(const std::string& key) const {
  return Service(registry::ServiceKeyIn(key)).Find(key);
}

}  // namespace serin::config
