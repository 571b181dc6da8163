#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/rollout/pipelines/plan.h"

// What a rollout means for clients without an access key.
namespace serin::admin {

// Whether `target` is a branch whose app has an enabled access key in that environment.
absl::StatusOr<bool> CountsOnlyClientsWithKeys(db::Transaction& tx, const ResourceName& target);

// Returns warnings about the live clients that the rollout would leave out or lock out. IN_USE if
// the branch's secrets would lock out any, unless a stage is forced.
absl::StatusOr<std::vector<std::string>> CheckKeylessClients(db::Transaction& tx, const Plan& plan,
                                                             const Namespace& branch);

}  // namespace serin::admin
