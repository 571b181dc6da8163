#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/gates/cohorts.h"

namespace serin::admin {

// The clients of the branch's parent that are live or have left after `since`, as they stand
// towards the branch's release, except for those on other branches. Once that is promoted, every
// client of the parent is meant to have it.
absl::StatusOr<std::vector<Observation>> ObserveClients(db::Transaction& tx,
                                                        const Namespace& branch, absl::Time since);

}  // namespace serin::admin
