#pragma once

#include <map>
#include <string>

#include "client/cli/framework/invocation.h"
#include "client/migrate/apollo/source.h"

namespace serin::cli {

// Asks Apollo's config services what they serve, and compares that with what Serin would: for every
// namespace that either has, and for a client of each gray rule. `urls` are by the lower-case ids
// of Serin's environments. Lists the differences, and fails if there are any.
absl::Status Verify(Source& source, const Selection& selection,
                    const std::map<std::string, std::string>& urls, Invocation& run);

}  // namespace serin::cli
