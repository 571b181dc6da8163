#pragma once

#include "client/cli/framework/invocation.h"
#include "client/migrate/source.h"

namespace serin::cli {

// Imports Apollo's data into Serin. It first makes a dry run of all of it, and shows the plan. Only
// if nothing is wrong, and unless `options` say `validate_only`, does it import each app in a
// transaction of its own.
absl::Status ImportFromApollo(Source& source, const Selection& selection,
                              const v1::ImportDataRequest& options, Invocation& run);

}  // namespace serin::cli
