#pragma once

#include "common/base/clock.h"

namespace serin::test {

// A clock that moves only when told to. For one thread.
class FakeClock final : public Clock {
 public:
  absl::Time Now() const override { return now_; }
  void Advance(absl::Duration span) { now_ += span; }

 private:
  absl::Time now_ = absl::FromUnixSeconds(1'800'000'000);
};

}  // namespace serin::test
