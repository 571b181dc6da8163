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
            const absl::Status answer = replicas[turn % replicas.size()].Heartbeat(address);
            if (answer.ok() || HasReason(answer, reasons::kAdminUnavailable)) ++beats_;
          }
        }) {}
  ~Heart() { stopped_.Notify(); }

  // Returns once replicas have taken heartbeats, to pass on now or later, for `span` more.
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
