#pragma once

#include <functional>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"
#include "absl/synchronization/mutex.h"

#include "common/net/server/sign_in_queue.h"
#include "config-service/core/replica/replica.h"
#include "serin/internal/v1/nacos.pb.h"

namespace serin::config {

// Checks the user names and passwords of Nacos's clients against the replica, so that they can sign
// in while the rest of Serin is down. Thread-safe, and never blocks.
class NacosPasswords {
 public:
  using Login = internal::v1::NacosLogin;
  using Done = std::function<void(const absl::StatusOr<Login>&)>;

  explicit NacosPasswords(const Replica& replica);

  // Gives an app's access key or a Nacos user, or UNAUTHENTICATED. Where clients need not sign in,
  // a name that is neither gives an empty login. Calls `done` once, perhaps on another thread.
  void Check(const std::string& user, const std::string& password, const std::string& network,
             const Done& done);

 private:
  std::string ProofOf(const nacos::StoredUser& user, const std::string& password);

  const Replica& replica_;
  absl::Mutex mutex_;
  // By a digest of the salt and the password. A fleet shares one password, and some clients send it
  // with every request.
  absl::flat_hash_map<std::string, std::string> proofs_ ABSL_GUARDED_BY(mutex_);
  net::SignInQueue queue_;
};

}  // namespace serin::config
