#pragma once

#include <string>

#include "absl/status/status.h"

#include "common/db/transaction.h"

namespace serin::admin {

// The first time the database sees `secret`, makes it the token `bootstrap` of the administrator
// `admin`, in place of any earlier one, whose children become its own. That is how an installation
// gets its first user, and how an operator gets back in.
absl::Status InstallBootstrapToken(db::Transaction& tx, const std::string& secret);

// Gives the user `admin` this password, if that user exists and has none.
absl::Status InstallBootstrapPassword(db::Transaction& tx, const std::string& password);

}  // namespace serin::admin
