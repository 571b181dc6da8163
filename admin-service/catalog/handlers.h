#pragma once

#include "admin-service/calls/router.h"
#include "admin-service/catalog/catalog.h"

namespace serin::admin {

void AddEnvironmentHandlers(Router& router);
void AddAppHandlers(Router& router, const RemovalGuard& guard);
void AddClusterHandlers(Router& router, const RemovalGuard& guard);
void AddDefinitionHandlers(Router& router, const RemovalGuard& guard);
void AddNamespaceHandlers(Router& router, const RemovalGuard& guard);

}  // namespace serin::admin
