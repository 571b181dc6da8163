#pragma once

#include "absl/status/status.h"

#include "config-service/protocols/nacos/call.h"

// What operators call. Each becomes one call at the portal, with the `accessToken` that it has.
namespace serin::config::nacos {

absl::Status ReplaceOverlay(const Call& call);
absl::Status PatchOverlay(const Call& call);
absl::Status SetKeysOfBatch(const Call& call);
absl::Status ClearKeysOfBatch(const Call& call);
absl::Status SetHealth(const Call& call);
absl::Status CreateService(const Call& call);
absl::Status UpdateService(const Call& call);
absl::Status DeleteService(const Call& call);

}  // namespace serin::config::nacos
