#pragma once

#include <vector>

#include "common/model/resource_name.h"
#include "portal-service/apollo/exchange.h"

namespace serin::portal {

// One method and path of the Open API, and its handler.
struct Route {
  const char* method;
  // Under /openapi/v1, with `{name}` for a segment that varies. A first segment of `C` stands for a
  // cluster's path, and of `N` for a namespace's. One that begins with `/` is from the root
  // instead.
  const char* pattern;
  absl::StatusOr<Json> (*answer)(Exchange& exchange, const ResourceName& resource);
};

// Defined in apps.cc, namespaces.cc, items.cc, releases.cc and branches.cc.
std::vector<Route> AppRoutes();
std::vector<Route> NamespaceRoutes();
std::vector<Route> ItemRoutes();
std::vector<Route> ReleaseRoutes();
std::vector<Route> BranchRoutes();

// Apollo's JSON for a namespace or a branch.
absl::StatusOr<Json> NamespaceObject(const Exchange& exchange, const ResourceName& resource,
                                     bool with_items);

}  // namespace serin::portal
