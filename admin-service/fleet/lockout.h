#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/core/context.h"
#include "serin/internal/v1/change_log.pb.h"
#include "serin/v1/clients.pb.h"

namespace serin::admin {

// How a message names a client: by its id or, without one, its address.
inline const std::string& NameOfClient(const v1::Client& client) {
  return client.id().empty() ? client.ip() : client.id();
}

// The names of the live clients that are served `ns` now, and would be refused its secrets
// once replicas serve `announced`.
absl::StatusOr<std::vector<std::string>> FindLockedOut(
    db::Transaction& tx, const Namespace& ns, const internal::v1::ServedNamespace& announced);

// A RemovalGuard that refuses to delete what live clients read. They would keep its last values,
// and lose them only when they restart, long after anyone would suspect the deletion. It lets
// the clients of `waived_app` pass, unless that is empty.
absl::Status GuardLiveClients(Write& write, const std::vector<ResourceName>& namespaces,
                              const Id& waived_app);

}  // namespace serin::admin
