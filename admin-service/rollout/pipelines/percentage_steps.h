#pragma once

#include "absl/status/statusor.h"

#include "serin/v1/rollouts.pb.h"

namespace serin::admin {

// The pipeline that the short way stands for, as a user could have written it.
absl::StatusOr<v1::PipelineText> PipelineFor(const v1::Steps& steps);

}  // namespace serin::admin
