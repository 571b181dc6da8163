#pragma once

#include "client/migrate/inventory.h"
#include "client/migrate/mysql.h"

namespace serin::cli {

// Reads what one environment's database has of an app. `place` is the app and Serin's environment.
absl::Status ReadEnvironment(const MySql& database, const ResourceName& place,
                             const Inventory& inventory, const Selection& selection,
                             Parcels& parcels);

}  // namespace serin::cli
