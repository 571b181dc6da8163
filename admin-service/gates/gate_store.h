#pragma once

#include "absl/status/statusor.h"

#include "admin-service/core/context.h"
#include "serin/v1/gates.pb.h"

namespace serin::admin {

// NOT_FOUND lists the app's gates.
absl::StatusOr<v1::Gate> FindGate(db::Transaction& tx, const ResourceName& name);
// The app's own gate or, if it has none of that id, the shared one.
absl::StatusOr<v1::Gate> FindUsableGate(db::Transaction& tx, const ResourceName& name);
// The gate as it was at the upgrade that introduced pinned gates, for older rollouts and change
// requests, which have no copy of their own.
absl::StatusOr<v1::Gate> FindGateAtUpgrade(db::Transaction& tx, const ResourceName& name);
absl::StatusOr<v1::ListGatesResponse> ListGatePage(db::Transaction& tx, const ResourceName& app,
                                                   const v1::ListGatesRequest& request);

// The caller validates `gate`. SaveGate fails with STALE_ETAG unless its etag is the stored one.
absl::StatusOr<v1::Gate> InsertGate(Write& write, const ResourceName& name, const v1::Gate& gate);
absl::StatusOr<v1::Gate> SaveGate(Write& write, const ResourceName& name, const v1::Gate& gate);
absl::Status RemoveGate(Write& write, const ResourceName& name);

}  // namespace serin::admin
