#pragma once

#include <string>
#include <vector>

#include "client/cli/framework/portal.h"
#include "client/migrate/nacos/data.h"
#include "client/migrate/nacos/server.h"

namespace serin::cli {

// Nacos shows only what an instance's registration and its operators' changes add up to. Either may
// have set a weight or a key, and one that is brought as an overlay wins over the instance's own
// from then on. So only what keeps traffic away comes unless the operator says more.
struct OperatorsValues {
  bool weights = false;
  // Patterns, where `*` stands for any text.
  std::vector<std::string> metadata_keys;
};

// Each of the tenant's services, with what its instances will not register again by themselves.
absl::StatusOr<std::vector<v1::ImportedService>> ReadNacosServices(NacosServer& nacos,
                                                                   const ResourceName& tenant,
                                                                   const OperatorsValues& operators,
                                                                   const Warn& warn);

// Adds those that only Serin has, with nothing, which takes away what an earlier run brought.
absl::Status AddServicesOfSerin(const Portal& portal, const ResourceName& tenant,
                                std::vector<v1::ImportedService>& services);

}  // namespace serin::cli
