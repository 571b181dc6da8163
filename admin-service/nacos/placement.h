#pragma once

#include <optional>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/nacos/store.h"

namespace serin::admin {

// The namespace that a publish of a Nacos config goes to, and what has to be made for that.
//
// It is the one that config replicas read for the name. If they read none, it is one that no other
// name leads to: the rule's ids where those are free, and distinct ones where they are not.
struct Placement {
  static absl::StatusOr<Placement> Of(db::Transaction& tx, const NacosStore& store,
                                      const nacos::ConfigName& name);

  // Whether Prepare would change anything. If so, only the Catalog's lock keeps this true.
  bool needs_preparing() const { return !found || binds_config || binds_group; }
  // Creates and binds what is missing.
  absl::Status Prepare(Write& write, const NacosStore& store) const;

  nacos::ConfigName config;
  ResourceName name;
  // Each is unset if it does not exist. The namespace is not locked.
  std::optional<AppRecord> app;
  std::optional<Namespace> found;
  // Whether the name leads to `found` now.
  bool is_reached = false;

  bool adds_cluster = false;
  bool adds_definition = false;
  bool binds_config = false;
  bool binds_group = false;
  bool group_is_bound = false;
};

}  // namespace serin::admin
