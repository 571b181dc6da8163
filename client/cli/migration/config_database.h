#pragma once

#include "client/cli/migration/inventory.h"
#include "client/cli/migration/mysql.h"

namespace serin::cli {

// Reads what one environment's database has of an app. `place` is the app and Serin's environment.
absl::Status ReadEnvironment(const MySql& database, const ResourceName& place,
                             const Inventory& inventory, const Selection& selection,
                             Parcels& parcels);

}  // namespace serin::cli
