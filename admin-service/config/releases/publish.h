#pragma once

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/releases/publisher.h"

namespace serin::admin {

// Drafts as they once were, by the keys of their namespaces' names.
using DraftSnapshots = std::map<std::string, Draft>;

// Publishes the request's drafts or, if there are any, the `snapshots` of them.
absl::StatusOr<v1::ReleaseOutcome> PublishDrafts(Write& write, const Publisher& publisher,
                                                 const v1::PublishRequest& request,
                                                 const DraftSnapshots& snapshots);

// Its first name, and then the others.
std::vector<v1::PublishRequest::Other> PartsOf(const v1::PublishRequest& request);

}  // namespace serin::admin
