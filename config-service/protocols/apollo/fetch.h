#pragma once

#include <cstdint>

#include "config-service/core/delivery/delivery.h"
#include "config-service/protocols/apollo/call.h"

namespace serin::config::apollo {

// /configs, /configfiles, /configfiles/json and /configfiles/raw.
enum class Form : uint8_t { kConfigs, kProperties, kJson, kRaw };

// Answers a call whose path ends in {app}/{cluster}/{namespace}, unless it returns an error.
absl::Status AnswerFetch(Delivery& delivery, const Call& call, Form form);

}  // namespace serin::config::apollo
