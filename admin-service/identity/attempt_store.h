#pragma once

#include <string>

#include "absl/status/status.h"

#include "common/db/transaction.h"
#include "common/model/id.h"

// Counts failed password attempts. Each count is for one user name, which need not exist, so that
// nobody is locked out by failures for somebody else. A `source` is where an attempt came from.
namespace serin::admin {

// Counts an attempt as failed before it is checked, so that many at once get no more tries.
// TOO_MANY_ATTEMPTS once the user has had too many, from that source or from all.
absl::Status ChargeAttempt(db::Transaction& tx, const Id& user, const std::string& source);

absl::Status ForgetAttempts(db::Transaction& tx, const Id& user);
absl::Status ForgetAttemptsFrom(db::Transaction& tx, const Id& user, const std::string& source);

}  // namespace serin::admin
