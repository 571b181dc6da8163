#include "common/base/process/waiting.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <csignal>

#include "absl/time/clock.h"

namespace serin {
namespace {

std::atomic<bool> stop_requested = false;

void RequestStop(int /*signal*/) { stop_requested = true; }

}  // namespace

bool WaitUntil(absl::FunctionRef<bool()> condition, absl::Duration timeout) {
  const auto start = std::chrono::steady_clock::now();
  absl::Duration pause = absl::Milliseconds(1);
  while (!condition()) {
    if (absl::FromChrono(std::chrono::steady_clock::now() - start) >= timeout) return false;
    absl::SleepFor(pause);
    pause = std::min(pause * 1.5, absl::Milliseconds(20));
  }
  return true;
}

void CatchStopSignals() {
  static_cast<void>(std::signal(SIGINT, RequestStop));
  static_cast<void>(std::signal(SIGTERM, RequestStop));
  if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) static_cast<void>(std::signal(SIGHUP, RequestStop));
  // Losing the reader of our output is no reason to skip the clean-up.
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
}

bool StopRequested() { return stop_requested; }

absl::Status CheckNotStopped() {
  return StopRequested() ? absl::CancelledError("interrupted") : absl::OkStatus();
}

}  // namespace serin
