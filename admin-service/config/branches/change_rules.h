#pragma once

#include "absl/status/status.h"

#include "admin-service/config/catalog/namespaces.h"
#include "serin/v1/branches.pb.h"

namespace serin::admin {

// Checks the rules, stores them for the locked `branch`, and tells the config replicas. Rules that
// may pick more clients are declared as an effect, and others as exempt.
absl::Status ChangeRules(Write& write, const Namespace& branch,
                         const google::protobuf::RepeatedPtrField<v1::Rule>& rules);

}  // namespace serin::admin
