#pragma once

#include <string>

#include "absl/status/status.h"

#include "serin/v1/registry.pb.h"

namespace serin::registry {

// The only validators of what operators set on a service: INVALID_FIELD or LIMIT_EXCEEDED.
absl::Status CheckService(const v1::Service& service);
absl::Status CheckSplit(const v1::Service::Split& split);

// Whether the service belongs to no app, and its metadata lets every app's clients register in it.
// Without that, such a service is as open or closed as its environment.
bool IsSharedByAllApps(const v1::Service& service);

// Whether the service belongs to no app, and Nacos's users may register in it.
bool IsSharedByNacosUsers(const v1::Service& service);
// ACCESS_KEY_NEEDED, for a Nacos user whose permission does not reach the service.
absl::Status ClosedToNacosUser(const std::string& app);
// ACCESS_KEY_NEEDED, for a client that may not register in a service of this app, or of none.
absl::Status ClosedToRegistrant(const std::string& app);

}  // namespace serin::registry
