#pragma once

#include <cstdint>

#include "absl/time/time.h"

#include "config-service/apollo/call.h"
#include "config-service/apollo/signature.h"
#include "config-service/apollo/throttle.h"
#include "config-service/delivery/delivery.h"

namespace serin::config::apollo {

// What a replica's long polls share.
struct Polls {
  Delivery& delivery;
  const absl::Duration timeout;
  // Owns each poll until it ends.
  Hub hub;
  Throttle throttle;
};

// /notifications and /notifications/v2.
enum class PollVersion : uint8_t { kV1, kV2 };

// Answers the call as soon as there is news for it, unless it returns an error.
absl::Status StartPoll(Polls& polls, const Call& call, Signature signature, PollVersion version);

}  // namespace serin::config::apollo
