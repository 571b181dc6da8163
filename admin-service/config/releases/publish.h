#pragma once

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/releases/publisher.h"

namespace serin::admin {

// Drafts as they were when a change request was opened, by their namespaces' ResourceName::key.
using DraftSnapshots = std::map<std::string, Draft>;

// Publishes the current drafts of the request's namespaces or, unless it is empty, `snapshots`.
absl::StatusOr<v1::ReleaseOutcome> PublishDrafts(Write& write, const Publisher& publisher,
                                                 const v1::PublishRequest& request,
                                                 const DraftSnapshots& snapshots,
                                                 bool skips_strategy = false);

// Every namespace or branch that the request publishes, starting with its `name`.
std::vector<v1::PublishRequest::Other> PartsOf(const v1::PublishRequest& request);

}  // namespace serin::admin
