#include "admin-service/operations/restores/handlers.h"

#include "admin-service/operations/restores/detection.h"
#include "admin-service/operations/restores/returned_entries.h"

namespace serin::admin::restores {

void AddHandlers(Router& router) {
  router.Add(RecordComparison);
  router.Add(StoreLostEntry);
  router.Add(ListRestoreDifferences);
  router.Add(ResolveRestore);
}

}  // namespace serin::admin::restores
