#pragma once

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "common/db/pool.h"
#include "serin/internal/v1/portal.pb.h"

namespace serin::admin {

// Lets people into the console by their passwords. It makes its own transactions, since a failed
// attempt must be kept, and no connection should wait for a hash.
class Doorman {
 public:
  explicit Doorman(db::Pool& pool) : pool_(pool) {}

  absl::StatusOr<internal::v1::SignInResponse> SignIn(const internal::v1::SignInRequest& request,
                                                      absl::Time deadline);

 private:
  db::Pool& pool_;
};

}  // namespace serin::admin
