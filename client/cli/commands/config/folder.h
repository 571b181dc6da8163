#pragma once

#include "client/cli/framework/invocation.h"

namespace serin::cli {

// Runs `serin export --all DIR [SCOPE]`, which writes drafts to a folder.
absl::Status ExportFolder(Invocation& run);

}  // namespace serin::cli
