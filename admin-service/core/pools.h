#pragma once

#include <algorithm>
#include <cstddef>

#include "common/db/pool.h"

namespace serin::admin {

// The connections that each kind of call may use, so that a flood of one kind holds up no other.
// The rollout engine has its own. docs/reference/limits.md gives these numbers.
struct Pools {
  // Each holds a connection while it reconciles a workload.
  static constexpr int kReconcilers = 4;

  Pools(db::Database& database, size_t for_calls)
      : calls(database, {.size = for_calls, .share = std::max<size_t>(for_calls / 4, 1)}),
        urgent(database, {.size = 8, .share = 2, .urgent = true}),
        authentication(database, {.size = 4, .urgent = true}),
        reports(database, {.size = 4, .share = 2, .urgent = true}),
        registry(database, {.size = 4, .urgent = true}),
        workloads(database, {.size = kReconcilers}),
        requests(database, {}),
        webhooks(database, {}),
        timers(database, {.size = 2, .urgent = true}) {}

  db::Pool calls;
  // For the methods that have the `urgent` option.
  db::Pool urgent;
  db::Pool authentication;
  // For config replicas' reports about their clients.
  db::Pool reports;
  db::Pool registry;
  // For background work.
  db::Pool workloads;
  db::Pool requests;
  db::Pool webhooks;
  db::Pool timers;
};

}  // namespace serin::admin
