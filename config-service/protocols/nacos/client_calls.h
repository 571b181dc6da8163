#pragma once

#include "absl/status/status.h"

#include "config-service/protocols/nacos/call.h"

// What applications call. Each obeys the access keys.
namespace serin::config::nacos {

absl::Status RegisterInstance(const Call& call);
absl::Status DeregisterInstance(const Call& call);
absl::Status Beat(const Call& call);
absl::Status ListInstances(const Call& call);
absl::Status GetInstance(const Call& call);
absl::Status GetService(const Call& call);
absl::Status ListServices(const Call& call);

}  // namespace serin::config::nacos
