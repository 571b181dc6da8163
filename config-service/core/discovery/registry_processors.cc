#include "config-service/core/discovery/registry_processors.h"

#include <utility>

#include "absl/strings/str_cat.h"

#include "common/changelog/decode.h"
#include "common/model/registry/names.h"

namespace serin::config {
namespace {

using RegistryUpdate = RegistryReplica::Update;

template <typename... Change>
void ChangeService(RegistryState& state, absl::string_view key, Topics& topics,
                   const Change&... change) {
  ServiceState& service = state.services[key];
  service.Put(change...);
  if (service.empty()) state.services.erase(key);
  topics.insert({.ns = std::string(registry::SharedKeyOf(key))});
}

absl::StatusOr<RegistryUpdate> PrepareServices(Source& /*source*/,
                                               std::vector<changelog::Entry> entries,
                                               const RegistryState& /*state*/) {
  std::vector<std::pair<std::string, std::shared_ptr<const ServiceSettings>>> services;
  for (changelog::Entry& entry : entries) {
    ServiceSettings settings;
    ASSIGN_OR_RETURN(settings.service, changelog::DataOf<v1::Service>(entry));
    // One that only a newer admin service understands must not stop every other change.
    settings.selector =
        registry::Selector::Parse(settings.service.selector()).value_or(registry::Selector());
    services.emplace_back(
        std::move(entry.key),
        entry.data ? std::make_shared<const ServiceSettings>(std::move(settings)) : nullptr);
  }
  return [services = std::move(services)](RegistryState& state, Topics& topics) {
    for (const auto& [key, settings] : services) {
      ChangeService(state, key, topics, settings);
      if (settings == nullptr) {
        state.index.Remove(key);
      } else {
        state.index.Put(key, settings->service);
      }
    }
  };
}

template <typename Layer>
absl::StatusOr<RegistryUpdate> PrepareLayers(Source& /*source*/,
                                             std::vector<changelog::Entry> entries,
                                             const RegistryState& /*state*/) {
  std::vector<std::pair<std::string, std::optional<Layer>>> layers;
  for (changelog::Entry& entry : entries) {
    ASSIGN_OR_RETURN(Layer layer, changelog::DataOf<Layer>(entry));
    layers.emplace_back(std::move(entry.key),
                        entry.data ? std::optional(std::move(layer)) : std::nullopt);
  }
  return [layers = std::move(layers)](RegistryState& state, Topics& topics) {
    for (const auto& [key, layer] : layers) {
      const absl::string_view service = registry::ServiceKeyIn(key);
      ChangeService(state, service, topics, key, layer);
      if (layer) continue;
      topics.insert(
          {.ns = absl::StrCat(registry::SharedKeyOf(service), key.substr(service.size()))});
    }
  };
}

}  // namespace

std::vector<RegistryReplica::Processor> RegistryProcessors() {
  return {{changelog::kServiceMetadata, PrepareServices},
          {changelog::kInstances, PrepareLayers<internal::v1::RegisteredInstance>},
          {changelog::kInstanceMetadata, PrepareLayers<v1::Instance::Overlay>}};
}

}  // namespace serin::config
