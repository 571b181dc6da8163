#pragma once

#include "client/migrate/inventory.h"
#include "client/migrate/mysql.h"

namespace serin::cli {

// Reads what one environment's database has of an app. `app_env` is the app and Serin's
// environment.
absl::Status ReadEnvironment(const MySql& database, const ResourceName& app_env,
                             const Inventory& inventory, const Selection& selection,
                             ImportBatcher& batcher);

}  // namespace serin::cli
