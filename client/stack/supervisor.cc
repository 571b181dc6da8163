#include "client/stack/supervisor.h"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <optional>
#include <thread>
#include <vector>

#include "client/stack/replicas.h"
#include "common/base/files.h"
#include "common/base/process/waiting.h"

namespace serin::stack {
namespace {

class Restarter {
 public:
  explicit Restarter(Server& server) : server_(server) {}

  void RestartIfDue() {
    if (server_.IsRunning()) return;
    const Clock::time_point now = Clock::now();
    if (!due_) {
      const bool ran_well = now - launched_ > kLongestDelay;
      delay_ = ran_well ? kShortestDelay : std::min(delay_ * 2, kLongestDelay);
      due_ = now + delay_;
      std::cerr << server_.name() << " " << DescribeExit(server_.ExitCode().value_or(0))
                << "; restarting it (see " << files::QuotePath(server_.log()) << ")\n";
    }
    if (now < *due_) return;
    if (const absl::Status status = server_.Launch(); !status.ok()) {
      std::cerr << status.message() << "\n";
      due_ = now + kLongestDelay;
      return;
    }
    launched_ = now;
    due_.reset();
  }

 private:
  using Clock = std::chrono::steady_clock;
  static constexpr Clock::duration kShortestDelay = std::chrono::milliseconds(100);
  static constexpr Clock::duration kLongestDelay = std::chrono::seconds(5);

  Server& server_;
  Clock::time_point launched_ = Clock::now();
  Clock::duration delay_ = kShortestDelay;
  // Set from when a death is noticed until the next launch.
  std::optional<Clock::time_point> due_;
};

}  // namespace

void Supervise(Stack& stack) {
  std::vector<Restarter> restarters(stack.servers().begin(), stack.servers().end());
  absl::Status last_refresh;
  for (int64_t turn = 0; !StopRequested(); ++turn) {
    if (turn % 10 == 0) {
      const absl::Status status = RefreshSecrets(stack.directory());
      if (!status.ok() && status != last_refresh) {
        std::cerr << "cannot hand the replicas their keys: " << status.message() << "\n";
      }
      last_refresh = status;
    }
    for (Restarter& restarter : restarters) restarter.RestartIfDue();
    std::this_thread::sleep_for(std::chrono::milliseconds(100));
  }
}

}  // namespace serin::stack
