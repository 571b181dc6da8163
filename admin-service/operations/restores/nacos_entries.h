#pragma once

#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/records.h"
#include "admin-service/core/context.h"
#include "admin-service/operations/restores/difference_store.h"
#include "common/changelog/log.h"

// What a restore does with the Nacos bindings and users that the database has lost. Whatever is
// decided, no deleted user and no replaced password comes back, since it may have leaked.
namespace serin::admin::restores {

// Checks what a config replica has handed over.
absl::Status CheckNacosEntry(const changelog::Entry& entry);

// Drops a user that a replica still has, if it was deleted again since the restore.
absl::Status EnforceNacosDeletion(db::Transaction& tx, const EnvironmentRecord& env,
                                  const std::string& key);

// For people. Empty if the entry is no longer lost.
absl::StatusOr<std::string> DescribeNacosDifference(db::Transaction& tx,
                                                    const Difference& difference);

// Stores what replicas have or, without `keeps`, announces what the database has.
absl::Status SettleNacosEntry(Write& write, const Difference& difference, bool keeps,
                              std::vector<std::string>& warnings);

}  // namespace serin::admin::restores
