#pragma once

#include <vector>

#include "absl/strings/string_view.h"

#include "client/cli/output/output.h"

namespace serin::cli {

// The hunks of a unified diff, with three lines of context.
std::vector<Line> LineDiff(absl::string_view before, absl::string_view after);

}  // namespace serin::cli
