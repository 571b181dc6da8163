#pragma once

#include <cstdint>

#include "absl/time/time.h"

#include "config-service/core/delivery/delivery.h"
#include "config-service/protocols/apollo/call.h"
#include "config-service/protocols/apollo/throttle.h"

namespace serin::config::apollo {

// What a replica's long polls share.
struct Polls {
  Delivery& delivery;
  const absl::Duration timeout;
  Throttle throttle;
};

// /notifications and /notifications/v2.
enum class PollVersion : uint8_t { kV1, kV2 };

// Answers the call as soon as there is news for it, unless it returns an error.
absl::Status StartPoll(Polls& polls, const Call& call, PollVersion version);

}  // namespace serin::config::apollo
