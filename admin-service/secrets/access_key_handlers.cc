#include "absl/strings/ascii.h"
#include "google/protobuf/empty.pb.h"

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/core/conventions.h"
#include "admin-service/core/lost_entries.h"
#include "admin-service/secrets/access_key_store.h"
#include "admin-service/secrets/handlers.h"
#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/quote.h"

namespace serin::admin {
namespace {

absl::StatusOr<v1::CreateAccessKeyResponse> CreateAccessKey(
    Write& write, const v1::CreateAccessKeyRequest& request) {
  constexpr size_t kIdBytes = 6;
  // 32 hex digits, like Apollo's.
  constexpr size_t kSecretBytes = 16;
  ASSIGN_OR_RETURN(const auto parent,
                   ResourceName::Parse(request.parent(), {NameKind::kAppEnvironment}));
  RETURN_IF_ERROR(CheckTextFields(request.access_key()));
  ASSIGN_OR_RETURN(const AppAccessKeys app_keys, AppAccessKeys::Lock(write, parent));
  ASSIGN_OR_RETURN(const Admission before, app_keys.LoadAdmission(write.tx()));
  v1::CreateAccessKeyResponse response;
  response.set_secret(crypto::RandomHex(kSecretBytes));
  ASSIGN_OR_RETURN(*response.mutable_access_key(),
                   app_keys.Add(write, Id(crypto::RandomHex(kIdBytes)), response.secret(),
                                request.access_key()));
  ASSIGN_OR_RETURN(const auto refused, app_keys.ClientsRefusedSince(write.tx(), before));
  if (!refused.empty()) {
    response.add_warnings("live clients are refused until they have this key: " +
                          QuoteSome(refused));
  }
  return response;
}

absl::StatusOr<v1::ListAccessKeysResponse> ListAccessKeys(
    Read& read, const v1::ListAccessKeysRequest& request) {
  ASSIGN_OR_RETURN(const auto parent,
                   ResourceName::Parse(request.parent(), {NameKind::kAppEnvironment}));
  ASSIGN_OR_RETURN(const AppAccessKeys app_keys, AppAccessKeys::Find(read.tx(), parent));
  return app_keys.ListPage(read.tx(), request);
}

absl::StatusOr<v1::AccessKey> UpdateAccessKey(Write& write,
                                              const v1::UpdateAccessKeyRequest& request) {
  ASSIGN_OR_RETURN(const auto name,
                   ResourceName::Parse(request.access_key().name(), {NameKind::kAccessKey}));
  ASSIGN_OR_RETURN(const AppAccessKeys app_keys, AppAccessKeys::Lock(write, name));
  ASSIGN_OR_RETURN(v1::AccessKey key, app_keys.Get(write.tx(), name.access_key));
  RETURN_IF_ERROR(CheckEtag(request.access_key().etag(), key.etag(), "the access key"));
  RETURN_IF_ERROR(
      ApplyUpdate(request.update_mask(), request.access_key(), {"mode", "description"}, key));
  ASSIGN_OR_RETURN(const Admission before, app_keys.LoadAdmission(write.tx()));
  ASSIGN_OR_RETURN(key, app_keys.Save(write, name.access_key, key));
  ASSIGN_OR_RETURN(const auto refused, app_keys.ClientsRefusedSince(write.tx(), before));
  if (!refused.empty()) {
    key.add_warnings("live clients are refused until they have a valid key: " + QuoteSome(refused));
  }
  return key;
}

absl::StatusOr<google::protobuf::Empty> DeleteAccessKey(Write& write,
                                                        const v1::DeleteAccessKeyRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kAccessKey}));
  ASSIGN_OR_RETURN(const AppAccessKeys app_keys, AppAccessKeys::Lock(write, name));
  RETURN_IF_ERROR(app_keys.Remove(write, name.access_key));
  return google::protobuf::Empty();
}

// After a restore, revoking one key must neither bring others back nor take others away. Returns
// whether that is all there is to do, since the config replicas no longer take this key.
absl::StatusOr<bool> KeepLostKeys(Write& write, const ResourceName& key) {
  ASSIGN_OR_RETURN(const EnvironmentRecord env, FindEnvironment(write.tx(), key));
  ASSIGN_OR_RETURN(const auto lost,
                   FindLost(write.tx(), env.id, changelog::kAccessKeys, key.app.key()));
  if (!lost) return false;
  bool is_dropped = false;
  const auto keep = [&](Write& keeping, Catalog& catalog) -> absl::Status {
    if (lost->entries(0).has_data() && absl::IsNotFound(FindApp(write.tx(), key).status()))
      RETURN_IF_ERROR(catalog.AddApp(key.app, {}).status());
    ASSIGN_OR_RETURN(const AppAccessKeys app_keys, AppAccessKeys::Find(write.tx(), key));
    const bool was_stored = app_keys.Get(write.tx(), key.access_key).ok();
    RETURN_IF_ERROR(app_keys.KeepLost(keeping));
    is_dropped = was_stored && absl::IsNotFound(app_keys.Get(write.tx(), key.access_key).status());
    return absl::OkStatus();
  };
  RETURN_IF_ERROR(KeepInOwnWrite(write.tx(), write.actor(), key.AppEnvironment(), keep));
  return is_dropped;
}

absl::StatusOr<google::protobuf::Empty> RevokeAccessKey(Write& write,
                                                        const v1::RevokeAccessKeyRequest& request) {
  ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(request.name(), {NameKind::kAccessKey}));
  RETURN_IF_ERROR(CheckTextFields(request));
  if (absl::StripAsciiWhitespace(request.reason()).empty()) {
    return Error(reasons::kInvalidField, "revoking a key needs a reason, for the audit trail");
  }
  RETURN_IF_ERROR(Catalog::Lock(write).status());
  ASSIGN_OR_RETURN(const bool is_gone, KeepLostKeys(write, name));
  ASSIGN_OR_RETURN(const AppAccessKeys app_keys, AppAccessKeys::Find(write.tx(), name));
  if (!is_gone) RETURN_IF_ERROR(app_keys.Revoke(write, name.access_key));
  write.set_clearance({.reason = request.reason()});
  return google::protobuf::Empty();
}

absl::StatusOr<v1::AppAccess> SetAppAccess(Write& write, const v1::SetAppAccessRequest& request) {
  ASSIGN_OR_RETURN(const auto name,
                   ResourceName::Parse(request.name(), {NameKind::kAppEnvironment}));
  ASSIGN_OR_RETURN(const AppAccessKeys app_keys, AppAccessKeys::Lock(write, name));
  ASSIGN_OR_RETURN(const Admission before, app_keys.LoadAdmission(write.tx()));
  ASSIGN_OR_RETURN(v1::AppAccess access, app_keys.SetOpen(write, request.open()));
  ASSIGN_OR_RETURN(const auto refused, app_keys.ClientsRefusedSince(write.tx(), before));
  if (refused.empty() || request.force()) return access;
  return Error(reasons::kInUse, "live clients of ", name.target(),
               " have no access key: ", QuoteSome(refused), "; give them one, or force it");
}

}  // namespace

void AddKeyHandlers(Router& router) {
  router.AddAll(CreateAccessKey, ListAccessKeys, UpdateAccessKey, DeleteAccessKey, RevokeAccessKey,
                SetAppAccess, ListAppAccess);
}

}  // namespace serin::admin
