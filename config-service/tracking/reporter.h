#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <thread>

#include "absl/synchronization/notification.h"

#include "common/rpc/channel.h"
#include "config-service/tracking/peers.h"
#include "config-service/tracking/tracker.h"

namespace serin::config {

// The thread that tells the admin service about this replica's clients, in batches, and learns of
// the other replicas in return. Serving never waits for it.
class Reporter {
 public:
  // Everything given must outlive it.
  Reporter(const rpc::Channel& admin, Id environment, Tracker& tracker, Peers& peers,
           std::function<int64_t()> served_revision);
  // Says that the replica is leaving, if the admin service answers at once.
  ~Reporter();

 private:
  void Run();
  absl::Status Send(const Tracker::Batch& batch, bool leaving);

  const rpc::Channel& admin_;
  const Id environment_;
  Tracker& tracker_;
  Peers& peers_;
  const std::function<int64_t()> served_revision_;
  int64_t sequence_ = 0;
  int64_t acknowledged_ = 0;
  absl::Notification stopping_;
  std::thread thread_;
};

}  // namespace serin::config
