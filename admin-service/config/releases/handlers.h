#pragma once

#include "admin-service/config/releases/publisher.h"
#include "admin-service/core/router.h"

namespace serin::admin {

void AddPublishHandler(Router& router, const Publisher& publisher);
void AddRollbackHandler(Router& router, const Publisher& publisher);
void AddCopyHandler(Router& router);
// GetRelease, LocateRelease and ListReleases.
void AddHistoryHandlers(Router& router);
void AddDiffHandler(Router& router);
void AddResolveHandler(Router& router);

}  // namespace serin::admin
