#pragma once

#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/config/catalog/records.h"
#include "admin-service/core/context.h"
#include "admin-service/core/paging.h"
#include "common/model/nacos/bindings.h"
#include "common/model/nacos/users.h"

namespace serin::admin {

// One environment's Nacos bindings and users. Each change is announced to the config replicas, and
// declared as an effect or as exempt. Putting what is already there does nothing.
class NacosStore {
 public:
  // Both use only the environment in `name`.
  static absl::StatusOr<NacosStore> Find(db::Transaction& tx, const ResourceName& name);
  // Also takes the Catalog's lock, which every change needs.
  static absl::StatusOr<NacosStore> Lock(Write& write, const ResourceName& name);

  const EnvironmentRecord& environment() const { return env_; }

  absl::StatusOr<nacos::Bindings> LoadBindings(db::Transaction& tx) const;
  // Enough to resolve these names, their groups and their tenants.
  absl::StatusOr<nacos::Bindings> LoadBindingsFor(
      db::Transaction& tx, const std::vector<nacos::ConfigName>& names) const;
  // Enough for Bindings::IsFromNacos of these apps.
  absl::StatusOr<nacos::Bindings> LoadBindingsOf(db::Transaction& tx,
                                                 const std::vector<Id>& apps) const;
  absl::StatusOr<bool> IsAppFromNacos(db::Transaction& tx, const Id& app) const;
  // Whether some binding has this nacos::ClaimOf.
  absl::StatusOr<bool> IsClaimed(db::Transaction& tx, const std::string& claim) const;

  // The bindings that have any of these claims.
  absl::StatusOr<std::vector<v1::NacosBinding>> LoadClaiming(
      db::Transaction& tx, const std::vector<std::string>& claims) const;

  // `source` has passed nacos::CheckedSource.
  absl::StatusOr<std::optional<v1::NacosBinding>> FindBinding(db::Transaction& tx,
                                                              const v1::NacosName& source) const;
  absl::StatusOr<std::optional<nacos::StoredUser>> FindUser(db::Transaction& tx,
                                                            const std::string& user) const;
  // NOT_FOUND if there is none.
  absl::StatusOr<nacos::StoredUser> GetUser(db::Transaction& tx, const std::string& user) const;

  // Both return the next page's token.
  absl::StatusOr<std::string> ListBindings(db::Transaction& tx, const rpc::Message& request,
                                           AddToPage<const v1::NacosBinding&> add) const;
  absl::StatusOr<std::string> ListUsers(db::Transaction& tx, const rpc::Message& request,
                                        AddToPage<const v1::NacosUser&> add) const;

  // These take what nacos::CheckedBinding, CheckedSource or CheckedUser has passed. Removing what
  // is not there is NOT_FOUND.
  absl::Status PutBinding(Write& write, const v1::NacosBinding& binding) const;
  absl::Status RemoveBinding(Write& write, const v1::NacosName& source) const;
  absl::Status PutUser(Write& write, const nacos::StoredUser& user) const;
  // Waits for no approval or freeze.
  absl::Status RemoveUser(Write& write, const std::string& user) const;

  // For an app that is being deleted, so that Nacos's users do not get a later one of its name.
  absl::Status UnbindApp(Write& write, const Id& app) const;

  // For a write that settles a restore. `key` is the change log's, and unset is a deletion.
  absl::StatusOr<std::optional<internal::v1::NacosEntry>> FindEntry(db::Transaction& tx,
                                                                    const std::string& key) const;
  absl::Status Save(Write& write, const std::string& key,
                    const std::optional<internal::v1::NacosEntry>& entry) const;

 private:
  explicit NacosStore(EnvironmentRecord env) : env_(std::move(env)) {}

  void Declare(Write& write, std::string summary, std::string detail,
               std::string advice = "") const;

  EnvironmentRecord env_;
};

}  // namespace serin::admin
