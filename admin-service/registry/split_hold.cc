#include "admin-service/registry/split_hold.h"

#include "admin-service/config/catalog/namespaces.h"

namespace serin::admin {

absl::Status CheckSplitIsFree(db::Transaction& tx, const StoredService& stored) {
  return CheckRolloutHasEnded(tx, "the traffic split of " + Describe(stored.name),
                              stored.service.split().rollout());
}

}  // namespace serin::admin
