#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "admin-service/core/context.h"
#include "common/db/pool.h"
#include "serin/internal/v1/portal.pb.h"

namespace serin::admin {

// Checks people's passwords, and throttles guesses. It makes its own transactions, since a failed
// attempt must be committed, and no connection should be held while a password is hashed.
class PasswordAuthenticator {
 public:
  explicit PasswordAuthenticator(db::Database& database)
      : pool_(database, {.size = 2, .urgent = true}), attempts_pool_(database, {.urgent = true}) {}

  absl::StatusOr<internal::v1::SignInResponse> SignIn(const internal::v1::SignInRequest& request,
                                                      absl::Time deadline);

  // WRONG_PASSWORD or TOO_MANY_ATTEMPTS unless `password` matches `hash`, which is that of the
  // actor's user. The attempt counts as failed until the user's next password is saved. Call it
  // outside any transaction.
  absl::Status CheckCurrentPassword(const Actor& actor, const std::string& hash,
                                    const std::string& password) const;

 private:
  db::Pool pool_;
  mutable db::Pool attempts_pool_;
};

}  // namespace serin::admin
