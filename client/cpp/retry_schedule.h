#pragma once

#include <chrono>
#include <random>
#include <string>
#include <vector>

namespace serin::sdk {

// Which replica to try next, and when. Reads no clock. Not thread-safe.
//
// A round tries each replica once, in random order. The pause between rounds doubles, and only a
// stream that lasts resets it, so a replica that answers and then fails cannot make a client spin.
class RetrySchedule {
 public:
  using Duration = std::chrono::milliseconds;

  // The rate limit: the least time between the starts of two attempts.
  static constexpr Duration kLeastGap{100};
  static constexpr Duration kFirstPause{250};
  static constexpr Duration kLongestPause{15'000};
  // A replica that refuses a client is up, and a rollback or an opened app should reach it soon.
  static constexpr Duration kLongestPauseWhenRefused{4'000};
  static constexpr Duration kLastingStream{10'000};

  // `last`, the replica that has just been left, goes to the end.
  std::vector<std::string> Round(std::vector<std::string> replicas, const std::string& last);

  // How long to wait after a round whose stream, if it had one, lasted `followed`.
  Duration PauseAfterRound(Duration followed);
  // How long to wait after a round while the client's access key, or its lack of one, is refused.
  Duration PauseAfterRefusal();

  // From half of `span` to all of it, so that clients that started together drift apart.
  Duration Jittered(Duration span);

 private:
  std::mt19937 random_{std::random_device()()};
  Duration pause_ = kFirstPause;
};

}  // namespace serin::sdk
