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

// The services that have anything that their instances will not register again by themselves. Those
// that only Serin has are listed with nothing, which takes away what an earlier run brought.
absl::StatusOr<std::vector<v1::ImportedService>> ReadNacosServices(NacosServer& nacos,
                                                                   const Portal& portal,
                                                                   const ResourceName& tenant,
                                                                   const OperatorsValues& operators,
                                                                   const Warn& warn);

}  // namespace serin::cli
