#pragma once

#include <vector>

#include "common/model/formats/tree.h"
#include "config-service/protocols/spring/documents.h"

namespace serin::config::spring {

// The mapping that Spring flattens to `settings`, which have each key once. What cannot be nested,
// such as `com.shop` beside `com`, stays together as one key.
Tree::Ref Nest(std::vector<Setting> settings);

}  // namespace serin::config::spring
