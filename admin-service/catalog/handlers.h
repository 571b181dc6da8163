#pragma once

#include "admin-service/calls/router.h"

namespace serin::admin {

void AddEnvironmentHandlers(Router& router);
void AddAppHandlers(Router& router);
void AddClusterHandlers(Router& router);
void AddDefinitionHandlers(Router& router);
void AddNamespaceHandlers(Router& router);

}  // namespace serin::admin
