#include "admin-service/operations/restores/handlers.h"

#include "admin-service/operations/restores/detection.h"
#include "admin-service/operations/restores/returned_entries.h"

namespace serin::admin::restores {

void AddHandlers(Router& router) {
  router.AddAll(RecordComparison, StoreLostEntry, ListRestoreDifferences, ResolveRestore);
}

}  // namespace serin::admin::restores
