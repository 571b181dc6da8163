#pragma once

#include "absl/time/time.h"

#include "config-service/core/discovery/discovery.h"
#include "config-service/protocols/nacos/parameters.h"

namespace serin::config::nacos {

// Who is calling. A Nacos client names its app and that app's access key either as `ak` and the
// secret that it signs with, or as `username` and `password`.
Caller CallerOf(const Parameters& parameters, absl::Time now, absl::Duration allowed_skew);

}  // namespace serin::config::nacos
