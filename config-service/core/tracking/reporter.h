#pragma once

#include <cstdint>
#include <string>
#include <thread>

#include "absl/synchronization/notification.h"

#include "common/net/rpc/channel.h"
#include "config-service/core/replica/follower.h"
#include "config-service/core/tracking/peers.h"
#include "config-service/core/tracking/tracker.h"

namespace serin::config {

// The thread that tells the admin service about this replica and its clients, in batches, and
// learns of the other replicas in return. Serving never waits for it.
class Reporter {
 public:
  // Everything given must outlive it. `host` is what people know the replica by.
  Reporter(const rpc::Channel& admin, std::string host, Tracker& tracker, Peers& peers,
           const Mirror& replica, const Follower& follower);
  // Says that the replica is leaving, if the admin service answers at once.
  ~Reporter();

 private:
  void Run();
  // A report with only what is about the replica itself.
  internal::v1::ReportClientsRequest DescribeReplica() const;
  absl::Status Send(const Tracker::Batch& batch, bool leaving);

  const rpc::Channel& admin_;
  const std::string host_;
  Tracker& tracker_;
  Peers& peers_;
  const Mirror& replica_;
  const Follower& follower_;
  int64_t sequence_ = 0;
  int64_t acknowledged_ = 0;
  absl::Notification stopping_;
  std::thread thread_;
};

}  // namespace serin::config
