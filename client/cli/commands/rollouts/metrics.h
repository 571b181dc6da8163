#pragma once

#include <string>

#include "client/cli/framework/invocation.h"

namespace serin::cli {

// Prints which series a rollout would read for each app within `parent`, at `endpoint` or, if that
// is empty, at the environment's.
absl::Status ReportSeries(const std::string& parent, const std::string& endpoint, Invocation& run);

}  // namespace serin::cli
