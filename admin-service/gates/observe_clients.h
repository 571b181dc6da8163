#pragma once

#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "admin-service/config/catalog/namespaces.h"
#include "admin-service/gates/cohorts.h"

namespace serin::admin {

// One observation for each client of the branch's parent that is live or left after `since`, except
// for those on other branches. The change is the branch's release; once that is promoted, every
// client of the parent should have it.
absl::StatusOr<std::vector<Observation>> ObserveClients(db::Transaction& tx,
                                                        const Namespace& branch, absl::Time since);

}  // namespace serin::admin
