#pragma once

#include <functional>
#include <string>
#include <vector>

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/config/releases/publisher.h"
#include "admin-service/core/router.h"

namespace serin::admin {

// Names the apps whose live clients are refused by an environment that has just been closed.
using RefusedAppsFinder = std::function<absl::StatusOr<std::vector<std::string>>(
    db::Transaction&, const EnvironmentRecord&)>;
// Called before an app is deleted, in the same write.
using DeletionHook = std::function<absl::Status(Write&, const AppRecord&)>;

void AddEnvironmentHandlers(Router& router, const RefusedAppsFinder& find_refused_apps);
void AddAppHandlers(Router& router, const RemovalGuard& guard, const DeletionHook& deletion_hook);
void AddClusterHandlers(Router& router, const RemovalGuard& guard);
void AddDefinitionHandlers(Router& router, const RemovalGuard& guard);
void AddNamespaceHandlers(Router& router, const RemovalGuard& guard);
void AddDraftHandlers(Router& router);
void AddPublishHandler(Router& router, const Publisher& publisher);
void AddRollbackHandler(Router& router, const Publisher& publisher);
void AddCopyHandler(Router& router);
void AddHistoryHandlers(Router& router);
void AddDiffHandler(Router& router);
void AddResolveHandler(Router& router);
void AddBranchHandlers(Router& router, const Publisher& publisher);
void AddSchemaHandlers(Router& router);

}  // namespace serin::admin
