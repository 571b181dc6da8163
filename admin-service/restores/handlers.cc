#include "admin-service/restores/handlers.h"

#include "admin-service/restores/detection.h"
#include "admin-service/restores/hand_over.h"
#include "admin-service/restores/resolution.h"
#include "admin-service/restores/status.h"

namespace serin::admin::restores {

void AddHandlers(Router& router) {
  router.Add(RecordComparison);
  router.Add(StoreLostEntry);
  router.Add(ListRestoreDifferences);
  router.Add(ResolveRestore);
}

}  // namespace serin::admin::restores
