#pragma once

#include "client/cli/framework/invocation.h"
#include "client/migrate/nacos/choices.h"
#include "client/migrate/nacos/data.h"
#include "client/migrate/nacos/destination.h"
#include "client/migrate/nacos/server.h"

namespace serin::cli {

// Asks a config replica, as a client of Nacos's would, and compares its answers with Nacos's data:
// for every config that either has, and for each address and tag of a gray version. Lists the
// differences, and fails if there are any.
absl::Status VerifyNacos(const NacosData& data, const NacosChoices& choices,
                         const Destination& destination, NacosServer& replica, Invocation& run);

}  // namespace serin::cli
