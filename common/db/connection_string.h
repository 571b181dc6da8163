#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace serin::db {

// `url` in libpq's keyword form, with time-outs that notice a dead server unless it sets its own.
absl::StatusOr<std::string> ConnectionString(const std::string& url,
                                             const std::string& application);

}  // namespace serin::db
