#pragma once

#include "absl/status/statusor.h"

#include "serin/v1/rollouts.pb.h"

namespace serin::admin {

// Expands a list of percentages into the pipeline that it stands for, as a user could have written
// it.
absl::StatusOr<v1::PipelineText> PipelineFor(const v1::Steps& steps);

}  // namespace serin::admin
