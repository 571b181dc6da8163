#pragma once

#include <vector>

#include "common/model/files/outline.h"
#include "common/model/files/splices.h"

namespace serin {

struct SplicePolicy {
  // Whether a key that has its value from an alias or a merge is given one of its own.
  bool overrides_aliases = false;
  bool uses_block_scalars = true;
};

// Splices that take the text's documents towards `wanted`, which are as many. They remove entries
// only once there is nothing else to do, so that none overlap. Only reading the result tells
// whether they were right.
std::vector<Splice> PlanSplices(const Outline& outline, const std::vector<Tree::Ref>& wanted,
                                SplicePolicy policy);

}  // namespace serin
