#pragma once

#include "absl/status/status.h"

#include "admin-service/config/catalog/namespaces.h"
#include "serin/v1/branches.pb.h"

namespace serin::admin {

// The one way to a branch's rules: checks them, stores them for the locked `branch`, and tells the
// config replicas.
absl::Status ChangeRules(Write& write, const Namespace& branch,
                         const google::protobuf::RepeatedPtrField<v1::Rule>& rules);

}  // namespace serin::admin
