#pragma once

#include "admin-service/core/router.h"
#include "serin/v1/restores.pb.h"

namespace serin::admin::restores {

// Settles the differences that the request selects: keeps what config replicas serve, or accepts
// what the database has.
absl::StatusOr<v1::ResolveRestoreResponse> ResolveRestore(Write& write,
                                                          const v1::ResolveRestoreRequest& request);

absl::StatusOr<v1::ListRestoreDifferencesResponse> ListRestoreDifferences(
    Read& read, const v1::ListRestoreDifferencesRequest& request);

void AddHandlers(Router& router);

}  // namespace serin::admin::restores
