#pragma once

#include <cstdint>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/db/transaction.h"
#include "serin/v1/registry.pb.h"

namespace serin::admin {

// The prefix of an instance's registrant when an app registered it with an access key.
inline constexpr absl::string_view kAppRegistrantPrefix = "apps/";

// The services that have an instance which a client registered without an access key, and which
// closing its app or environment could turn away.
absl::StatusOr<std::vector<v1::Service>> FindServicesWithKeylessInstances(db::Transaction& tx,
                                                                          int64_t environment_id);

}  // namespace serin::admin
