#pragma once

#include <string>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/records.h"
#include "admin-service/secrets/admission.h"
#include "serin/v1/keys.pb.h"

namespace serin::admin {

// One app's access keys in one environment, and whether it is open to clients without one. Each
// change is announced to the config replicas. It is declared as an effect or as exempt, depending
// on how it changes which clients they admit.
class AppAccessKeys {
 public:
  static absl::StatusOr<AppAccessKeys> Find(db::Transaction& tx, const ResourceName& name);
  // Also takes the Catalog's lock, which every change needs.
  static absl::StatusOr<AppAccessKeys> Lock(Write& write, const ResourceName& name);

  absl::StatusOr<v1::AccessKey> Get(db::Transaction& tx, const Id& key) const;
  absl::StatusOr<v1::ListAccessKeysResponse> ListPage(
      db::Transaction& tx, const v1::ListAccessKeysRequest& request) const;

  absl::StatusOr<v1::AccessKey> Add(Write& write, const Id& key, const std::string& secret,
                                    const v1::AccessKey& fields) const;
  absl::StatusOr<v1::AccessKey> Save(Write& write, const Id& key,
                                     const v1::AccessKey& fields) const;
  absl::Status Remove(Write& write, const Id& key) const;
  // Removes a key that has leaked. That waits for no approval or freeze.
  absl::Status Revoke(Write& write, const Id& key) const;

  // If a restore has lost them, stores the keys and the setting that config replicas have. Keys
  // that replicas do not accept are deleted, since they may have been revoked, and no revoked key
  // comes back.
  absl::Status KeepLost(Write& write) const;
  absl::StatusOr<bool> WasRevoked(db::Transaction& tx, const Id& key) const;
  absl::StatusOr<Admission> Announce(Write& write) const;

  absl::StatusOr<Admission> LoadAdmission(db::Transaction& tx) const;
  // IN_USE for opening an app that has an enforced key.
  absl::StatusOr<v1::AppAccess> SetOpen(Write& write, bool open) const;
  // The names of the live clients that were admitted `before`, and no longer are.
  absl::StatusOr<std::vector<std::string>> ClientsRefusedSince(db::Transaction& tx,
                                                               const Admission& before) const;

 private:
  AppAccessKeys(AppRecord app, EnvironmentRecord env)
      : app_(std::move(app)), env_(std::move(env)) {}

  ResourceName NameOf(const Id& key) const;
  v1::AccessKey KeyIn(const db::Row& row) const;
  ResourceName name() const { return NameOf(Id()); }
  absl::Status Delete(db::Transaction& tx, const Id& key) const;
  absl::Status SaveOpen(db::Transaction& tx, bool open) const;
  absl::Status Insert(db::Transaction& tx, const Id& key, const std::string& secret,
                      const char* mode, const std::string& description) const;
  absl::StatusOr<Admission> AnnounceWithout(Write& write, bool had_enforced_key) const;
  void Declare(Write& write, const Admission& before, const Admission& after, std::string summary,
               std::string advice = "") const;
  Effect EffectOf(std::string summary, std::string advice = "") const;

  AppRecord app_;
  EnvironmentRecord env_;
};

}  // namespace serin::admin
