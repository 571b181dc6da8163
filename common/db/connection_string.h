#pragma once

#include <string>

#include "absl/status/statusor.h"

namespace serin::db {

// Checks `url`, and adds the password on the first line of `password_file` unless that is empty.
absl::StatusOr<std::string> WithPasswordFrom(const std::string& password_file,
                                             const std::string& url);

// `url` in libpq's keyword form. Unless it says otherwise, it leads to the primary among its hosts,
// and has time-outs that notice a dead server.
absl::StatusOr<std::string> ConnectionString(const std::string& url,
                                             const std::string& application);

// FAILED_PRECONDITION, naming the flag, if `failure` is permanent, such as a wrong password.
// Otherwise `failure`. For a service that is starting.
absl::Status AsSettingsError(const absl::Status& failure);

}  // namespace serin::db
