#pragma once

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "serin/v1/restores.pb.h"

namespace serin::admin::restores {

// Settles the differences that the request selects: keeps what config replicas serve, or accepts
// what the database has.
absl::StatusOr<v1::ResolveRestoreResponse> ResolveRestore(Write& write,
                                                          const v1::ResolveRestoreRequest& request);

}  // namespace serin::admin::restores
