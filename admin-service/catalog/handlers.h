#pragma once

#include "admin-service/calls/router.h"
#include "admin-service/catalog/catalog.h"

namespace serin::admin {

void AddEnvironmentHandlers(Router& router);
// Told of an app that is about to be deleted.
using Farewell = std::function<absl::Status(Write&, const AppRecord&)>;
void AddAppHandlers(Router& router, const RemovalGuard& guard, const Farewell& farewell);
void AddClusterHandlers(Router& router, const RemovalGuard& guard);
void AddDefinitionHandlers(Router& router, const RemovalGuard& guard);
void AddNamespaceHandlers(Router& router, const RemovalGuard& guard);

}  // namespace serin::admin
