#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "serin/v1/replicas.pb.h"

namespace serin::admin {

absl::StatusOr<v1::ListConfigReplicasResponse> ListConfigReplicas(
    Read& read, const v1::ListConfigReplicasRequest& request);

// A warning for each config replica of `env` that is not expected to get a change made now.
absl::StatusOr<std::vector<std::string>> WarnOfStalledReplicas(db::Transaction& tx, const Id& env);

}  // namespace serin::admin
