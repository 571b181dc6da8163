#pragma once

#include <atomic>
#include <cstdint>

#include "config-service/delivery/hub.h"
#include "config-service/delivery/views.h"
#include "config-service/replica/freshness_gate.h"
#include "config-service/replica/replica.h"

namespace serin::config {

// What every call and stream of a config service shares. Each part is thread-safe.
struct Delivery {
  const Replica& replica;
  FreshnessGate& gate;
  ViewCache views;
  Hub hub;
  // The clients' reports that have counted since the start.
  std::atomic<uint64_t> applied = 0;
  std::atomic<uint64_t> rejected = 0;
};

}  // namespace serin::config
