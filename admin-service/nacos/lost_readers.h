#pragma once

#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"

#include "admin-service/nacos/store.h"

namespace serin::admin {

// Makes `change` to the bindings, and names the live Nacos clients that may lose a config by it.
//
// A client's report says which namespace it reads, and not by which name. So it counts if any name
// that leads there no longer does, or if its user may no longer read that name.
absl::StatusOr<std::vector<std::string>> NacosClientsThatLoseBy(
    db::Transaction& tx, const NacosStore& store, absl::FunctionRef<absl::Status()> change);

}  // namespace serin::admin
