#pragma once

#include "client/cli/framework/invocation.h"

namespace serin::cli {

// `serin export --all DIR [SCOPE]`.
absl::Status ExportFolder(Invocation& run);

}  // namespace serin::cli
