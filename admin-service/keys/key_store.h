#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "admin-service/catalog/records.h"
#include "serin/v1/keys.pb.h"

namespace serin::admin {

// One app's access keys in one environment. Each change is announced to the config replicas.
class KeyRing {
 public:
  static absl::StatusOr<KeyRing> Find(db::Transaction& tx, const ResourceName& name);
  // For changing it.
  static absl::StatusOr<KeyRing> Lock(Write& write, const ResourceName& name);

  absl::StatusOr<v1::AccessKey> Get(db::Transaction& tx, const Id& key) const;
  absl::StatusOr<v1::ListAccessKeysResponse> ListPage(
      db::Transaction& tx, const v1::ListAccessKeysRequest& request) const;

  absl::StatusOr<v1::AccessKey> Add(Write& write, const Id& key, const std::string& secret,
                                    const v1::AccessKey& fields) const;
  absl::StatusOr<v1::AccessKey> Save(Write& write, const Id& key,
                                     const v1::AccessKey& fields) const;
  absl::Status Remove(Write& write, const Id& key) const;

 private:
  KeyRing(AppRecord app, EnvironmentRecord env) : app_(std::move(app)), env_(std::move(env)) {}

  ResourceName NameOf(const Id& key) const;
  v1::AccessKey KeyIn(const db::Row& row) const;
  absl::Status AnnounceChangeOf(Write& write, const Id& key) const;

  AppRecord app_;
  EnvironmentRecord env_;
};

}  // namespace serin::admin
