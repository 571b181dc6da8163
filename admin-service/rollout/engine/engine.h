#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "admin-service/core/workers.h"
#include "admin-service/rollout/engine/driver.h"

namespace serin::admin {

// Drives this replica's share of the rollouts. It has connections of its own, so a flood of calls
// cannot hold up a rollback.
class Engine {
 public:
  // `holder` names this process in its leases. `registry` must outlive the engine.
  Engine(db::Database& database, const StageRegistry& registry, std::string holder);
  // Hands its rollouts to the other replicas.
  ~Engine();

  WorkQueue queue();

 private:
  absl::StatusOr<DueWork> Claim(db::Transaction& tx);

  db::Pool pool_;
  const StageRegistry& registry_;
  const std::string holder_;
  // By rollout id. A job shares its driver.
  std::map<int64_t, std::shared_ptr<Driver>> drivers_;
};

}  // namespace serin::admin
