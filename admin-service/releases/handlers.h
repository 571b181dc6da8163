#pragma once

#include "admin-service/calls/router.h"
#include "admin-service/releases/publisher.h"

namespace serin::admin {

// Publish and Rollback.
void AddPublishHandler(Router& router, const Publisher& publisher);
void AddRollbackHandler(Router& router, const Publisher& publisher);
void AddCopyHandler(Router& router);
// GetRelease, LocateRelease, ListReleases and Diff.
void AddHistoryHandlers(Router& router);
void AddResolveHandler(Router& router);

}  // namespace serin::admin
