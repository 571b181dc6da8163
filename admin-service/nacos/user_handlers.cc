#include "google/protobuf/empty.pb.h"

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/core/lookup.h"
#include "admin-service/core/lost_entries.h"
#include "admin-service/nacos/handlers.h"
#include "admin-service/nacos/store.h"
#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/nacos/entries.h"
#include "common/secrets/nacos_token.h"

namespace serin::admin {
namespace {

absl::StatusOr<NacosStore> LockStoreOf(Write& write, const std::string& parent) {
  ASSIGN_OR_RETURN(const auto env, ResourceName::Parse(parent, {NameKind::kEnvironment}));
  return NacosStore::Lock(write, env);
}

absl::StatusOr<v1::ListNacosUsersResponse> ListNacosUsers(
    Read& read, const v1::ListNacosUsersRequest& request) {
  ASSIGN_OR_RETURN(const auto env, ResourceName::Parse(request.parent(), {NameKind::kEnvironment}));
  ASSIGN_OR_RETURN(const NacosStore store, NacosStore::Find(read.tx(), env));
  v1::ListNacosUsersResponse page;
  const auto add = [&page](const v1::NacosUser& user) {
    *page.add_users() = user;
    return true;
  };
  ASSIGN_OR_RETURN(*page.mutable_next_page_token(), store.ListUsers(read.tx(), request, add));
  return page;
}

absl::StatusOr<v1::CreateNacosUserResponse> CreateNacosUser(
    Write& write, const v1::CreateNacosUserRequest& request) {
  constexpr size_t kPasswordBytes = 16;
  v1::CreateNacosUserResponse response;
  ASSIGN_OR_RETURN(*response.mutable_user(), nacos::CheckedUser(request.user()));
  const std::string& name = response.user().user();
  ASSIGN_OR_RETURN(const NacosStore store, LockStoreOf(write, request.parent()));
  ASSIGN_OR_RETURN(const auto taken, store.FindUser(write.tx(), name));
  if (taken) {
    return Error(reasons::kAlreadyExists, "Nacos user ", Quote(name), " already exists in ",
                 store.environment().name.env.str());
  }
  nacos::StoredUser stored;
  *stored.mutable_user() = response.user();
  if (name != nacos::kAnonymous) {
    response.set_password(crypto::RandomHex(kPasswordBytes));
    nacos::SetRandomPassword(stored, response.password());
  }
  RETURN_IF_ERROR(store.PutUser(write, stored));
  return response;
}

absl::StatusOr<v1::NacosUser> UpdateNacosUser(Write& write,
                                              const v1::UpdateNacosUserRequest& request) {
  ASSIGN_OR_RETURN(v1::NacosUser user, nacos::CheckedUser(request.user()));
  ASSIGN_OR_RETURN(const NacosStore store, LockStoreOf(write, request.parent()));
  ASSIGN_OR_RETURN(nacos::StoredUser stored, store.GetUser(write.tx(), user.user()));
  *stored.mutable_user() = user;
  RETURN_IF_ERROR(store.PutUser(write, stored));
  return user;
}

absl::StatusOr<google::protobuf::Empty> DeleteNacosUser(Write& write,
                                                        const v1::DeleteNacosUserRequest& request) {
  v1::NacosUser named;
  named.set_user(request.user());
  RETURN_IF_ERROR(nacos::CheckedUser(named).status());
  ASSIGN_OR_RETURN(const NacosStore store, LockStoreOf(write, request.parent()));
  const EnvironmentRecord& env = store.environment();
  const std::string key = nacos::KeyOfUser(request.user());
  const absl::Status whole = CheckNothingIsLost(write.tx(), {env.id, {changelog::kNacos}, {key}});
  if (HasReason(whole, reasons::kRestorePending)) {
    // Only the config replicas may have the user, and a leak cannot wait for a decision.
    RETURN_IF_ERROR(KeepInOwnWrite(write.tx(), write.actor(), env.name, [&](Write& in, Catalog&) {
      return store.Save(in, key, std::nullopt);
    }));
  } else {
    RETURN_IF_ERROR(whole);
    RETURN_IF_ERROR(store.RemoveUser(write, request.user()));
  }
  return google::protobuf::Empty();
}

}  // namespace

absl::StatusOr<internal::v1::Identity> AuthenticateNacosUser(db::Transaction& tx,
                                                             const std::string& token) {
  ASSIGN_OR_RETURN(const absl::Time now, DatabaseTime(tx));
  ASSIGN_OR_RETURN(const secrets::NacosToken opened, secrets::OpenNacosToken(token, now));
  const internal::v1::NacosLogin& login = opened.login;
  if (login.kind() != internal::v1::NacosLogin::KIND_NACOS_USER) {
    return Error(reasons::kUnauthenticated, "this access token is not a Nacos user's; to publish, ",
                 "sign in as one, or use a Serin token as the password");
  }
  const absl::StatusOr<NacosStore> store = NacosStore::Find(tx, {.env = opened.environment});
  if (absl::IsNotFound(store.status()))
    return Error(reasons::kUnauthenticated, "the access token's environment has been deleted");
  RETURN_IF_ERROR(store.status());
  ASSIGN_OR_RETURN(const auto user, store->FindUser(tx, login.name()));
  if (login.name() == nacos::kAnonymous) {
    if (!user) {
      return Error(reasons::kUnauthenticated, "a client that has not signed in may not publish in ",
                   store->environment().name.env.str(), "; sign in as a Nacos user, or use a ",
                   "Serin token as the password");
    }
  } else if (!user || !nacos::IsRightProof(*user, login.secret())) {
    return Error(reasons::kUnauthenticated,
                 "the Nacos user has been deleted, or has another password; sign in again");
  }
  internal::v1::Identity identity;
  identity.set_user(nacos::LabelOfUser(login.name()));
  identity.set_nacos_user(login.name());
  identity.set_nacos_environment(store->environment().name.env.str());
  return identity;
}

void AddNacosUserHandlers(Router& router) {
  router.AddAll(ListNacosUsers, CreateNacosUser, UpdateNacosUser, DeleteNacosUser);
}

}  // namespace serin::admin
