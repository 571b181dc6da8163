#pragma once

#include "absl/time/clock.h"
#include "absl/time/time.h"

namespace serin {

// Where a rule that depends on the time gets it, so that a test can set it. Deadlines of I/O and
// measurements of cost use absl::Now(). Thread-safe.
class Clock {
 public:
  virtual ~Clock() = default;
  virtual absl::Time Now() const = 0;
};

inline const Clock& SystemClock() {
  struct System final : Clock {
    absl::Time Now() const override { return absl::Now(); }
  };
  static const Clock* const kClock = new System;
  return *kClock;
}

}  // namespace serin
