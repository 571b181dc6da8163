#pragma once

#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"

namespace serin::admin {

// A stage's place in its pipeline.
struct StageLinks {
  std::string ref_id;
  std::vector<std::string> requisites;
};

// Puts stages that have no ids in a row, numbered from 1. INVALID_PIPELINE if only some have one,
// two have the same, one waits for a stage that is not there, or some wait for each other.
absl::Status LinkStages(std::vector<StageLinks>& stages);

// The ids of all that the stage `id` of the linked `stages` waits for, directly or not.
std::set<std::string> StagesBefore(const std::vector<StageLinks>& stages, const std::string& id);

}  // namespace serin::admin
