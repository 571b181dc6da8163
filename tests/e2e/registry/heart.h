#pragma once

#include <atomic>
#include <string>
#include <thread>
#include <utility>
#include <vector>

#include "absl/synchronization/notification.h"

#include "tests/e2e/registry/discovery_client.h"

namespace serin::test {

// Sends an instance's heartbeats ten times a second, to each replica in turn.
class Heart {
 public:
  Heart(std::vector<DiscoveryClient> replicas, std::string address)
      : thread_([this, replicas = std::move(replicas), address = std::move(address)] {
          for (size_t turn = 0; !stopped_.WaitForNotificationWithTimeout(kPace); ++turn) {
            if (replicas[turn % replicas.size()].Heartbeat(address).ok()) ++beats_;
          }
        }) {}
  ~Heart() { stopped_.Notify(); }

  // Returns once replicas have taken heartbeats for at least `span` more.
  void BeatFor(absl::Duration span) const {
    const int64_t goal = beats_ + span / kPace;
    WaitUntil("the heartbeats are taken", [&] { return beats_ > goal; });
  }

 private:
  static constexpr absl::Duration kPace = absl::Milliseconds(100);

  absl::Notification stopped_;
  std::atomic<int64_t> beats_ = 0;
  std::jthread thread_;
};

}  // namespace serin::test
