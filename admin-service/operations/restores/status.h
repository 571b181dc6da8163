#pragma once

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "serin/v1/restores.pb.h"

namespace serin::admin::restores {

absl::StatusOr<v1::ListRestoreDifferencesResponse> ListRestoreDifferences(
    Read& read, const v1::ListRestoreDifferencesRequest& request);

}  // namespace serin::admin::restores
