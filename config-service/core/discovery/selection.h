#pragma once

#include <memory>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "common/model/registry/instance.h"
#include "common/model/registry/selector.h"

// Which of a service's instances a subscriber gets, over any protocol.
namespace serin::config {

using SharedInstance = std::shared_ptr<const v1::Instance>;

struct ServiceSettings {
  v1::Service service;
  registry::Selector selector;
};

// What a subscriber asks for.
struct Selection {
  static absl::StatusOr<Selection> From(const std::vector<std::string>& clusters, bool healthy_only,
                                        registry::Metadata labels);

  // Equal for selections that `selector` cannot tell apart.
  std::string KeyUnder(const registry::Selector& selector) const;

  // Their keys. Empty for every cluster.
  std::set<std::string> clusters;
  bool healthy_only = false;
  registry::Metadata labels;
};

struct Selected {
  // An instance with the weight and health to serve it with.
  struct Pick {
    SharedInstance instance;
    double weight;
    bool healthy;
  };

  std::vector<Pick> picks;
  bool is_protected = false;
};

// In turn: the enabled instances of the clusters, the selector, the protect threshold, health, and
// the split. The threshold comes before the health filter, which would otherwise defeat it.
Selected Select(const ServiceSettings& settings, const std::vector<SharedInstance>& instances,
                const Selection& selection);

}  // namespace serin::config
