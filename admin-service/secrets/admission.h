#pragma once

#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/records.h"
#include "common/model/resolution/openness.h"
#include "serin/internal/v1/change_log.pb.h"
#include "serin/v1/keys.pb.h"

namespace serin::admin {

// Which clients of an app the config replicas of one environment admit.
class Admission {
 public:
  static absl::StatusOr<Admission> Load(db::Transaction& tx, const AppRecord& app,
                                        const EnvironmentRecord& env);

  const Openness& openness() const { return openness_; }
  // The data of its entry in the change log.
  const internal::v1::AccessKeys& entry() const { return entry_; }

  // Whether a client with this access key is admitted. An empty `key_id` is a client without one.
  bool Admits(const std::string& key_id) const;
  // Whether this is exactly as open as `before`, and accepts every key that `before` did.
  bool OnlyAddsKeysTo(const Admission& before) const;

 private:
  Openness openness_;
  internal::v1::AccessKeys entry_;
  // The ids of the keys that count: the enforced ones or, without any, the observed ones.
  std::set<std::string> accepted_;
};

v1::AppAccess ToProto(const ResourceName& name, const Openness& openness);

// Whether the app of `name` has a key that is not disabled, in the environment of `name`.
absl::StatusOr<bool> HasAccessKey(db::Transaction& tx, const ResourceName& name);

// For an environment that has just been closed: the apps, and the services of no app, whose live
// clients it will refuse.
absl::StatusOr<std::vector<std::string>> FindRefusedApps(db::Transaction& tx,
                                                         const EnvironmentRecord& env);

absl::StatusOr<v1::ListAppAccessResponse> ListAppAccess(Read& read,
                                                        const v1::ListAppAccessRequest& request);

}  // namespace serin::admin
