#pragma once

#include <cstdint>
#include <string>

#include "common/base/runtime/metrics.h"
#include "common/net/server/slow_readers.h"
#include "config-service/core/delivery/client_rate.h"
#include "config-service/core/delivery/hub.h"
#include "config-service/core/delivery/views.h"
#include "config-service/core/replica/freshness_gate.h"
#include "config-service/core/replica/replica.h"
#include "config-service/core/tracking/peers.h"
#include "config-service/core/tracking/tracker.h"

namespace serin::config {

// What every call and stream of a config service shares. Each part is thread-safe.
struct Delivery {
  // Returns the id of the access key that the client has, if any, or ACCESS_KEY_NEEDED. Logs, now
  // and then, a client that only observe mode lets through. `proves` is as in Admit.
  static absl::StatusOr<std::string> Admit(const State& state, const Client& client, Proves proves);

  // Notes that a client has yet to take `view`. It may be disconnected once that is out of date.
  net::SlowReaders::Reading Sending(const std::shared_ptr<const View>& view,
                                    net::SlowReaders::Disconnect disconnect) const;

  const Replica& replica;
  FreshnessGate& gate;
  Tracker& tracker;
  const Peers& peers;
  ClientRate& rate;
  net::SlowReaders& slow_readers;
  ViewCache views;
  Hub hub;
  const metrics::Counter applied{"serin_applied_total",
                                 "Views that clients have reported as applied"};
  const metrics::Counter rejected{"serin_rejected_total", "Views that clients have rejected"};
  const metrics::Durations publish_to_applied{
      "serin_publish_to_applied_seconds",
      "From a release to a connected client's report that it has applied it"};
};

}  // namespace serin::config
