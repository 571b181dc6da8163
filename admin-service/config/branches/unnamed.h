#pragma once

#include "common/model/id.h"

// An unnamed branch has an id in the shape of Apollo's branch names, which its tools expect.
namespace serin::admin {

Id UniqueBranchId();
bool LooksUnnamed(const Id& id);

}  // namespace serin::admin
