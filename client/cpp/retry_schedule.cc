#include "client/cpp/retry_schedule.h"

#include <algorithm>
#include <utility>

namespace serin::sdk {

std::vector<std::string> RetrySchedule::Round(std::vector<std::string> replicas,
                                              const std::string& last) {
  std::ranges::shuffle(replicas, random_);
  const auto left = std::ranges::find(replicas, last);
  if (left != replicas.end()) std::iter_swap(left, replicas.end() - 1);
  return replicas;
}

RetrySchedule::Duration RetrySchedule::PauseAfterRound(Duration followed) {
  if (followed >= kLastingStream) pause_ = kFirstPause;
  return Jittered(std::exchange(pause_, std::min(2 * pause_, kLongestPause)));
}

RetrySchedule::Duration RetrySchedule::PauseAfterRefusal() {
  pause_ = std::min(pause_, kLongestPauseWhenRefused);
  return PauseAfterRound(Duration());
}

RetrySchedule::Duration RetrySchedule::Jittered(Duration span) {
  return Duration(std::uniform_int_distribution(span.count() / 2, span.count())(random_));
}

}  // namespace serin::sdk
