#pragma once

#include "client/migrate/mysql.h"
#include "client/migrate/nacos/data.h"

namespace serin::cli {

// The enabled users, each with the permissions of all its roles. Unset before Nacos 1.2, which has
// no permissions.
absl::StatusOr<std::optional<std::vector<v1::ImportedNacosUser>>> ReadNacosUsers(
    const MySql& database, const Warn& warn);

}  // namespace serin::cli
