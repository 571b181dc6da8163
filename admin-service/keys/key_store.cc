#include "admin-service/keys/key_store.h"

#include "admin-service/calls/lookup.h"
#include "admin-service/calls/paging.h"
#include "admin-service/catalog/catalog.h"
#include "admin-service/catalog/sealing.h"
#include "common/model/limits.h"
#include "common/secrets/key_file.h"
#include "common/status/error.h"
#include "serin/internal/v1/change_log.pb.h"

namespace serin::admin {
namespace {

absl::StatusOr<const char*> ModeName(v1::AccessKey::Mode mode) {
  switch (mode) {
    case v1::AccessKey::MODE_UNSPECIFIED:
    case v1::AccessKey::MODE_ENFORCE:
      return "enforce";
    case v1::AccessKey::MODE_OBSERVE:
      return "observe";
    case v1::AccessKey::MODE_DISABLED:
      return "disabled";
    default:
      return Error(reasons::kInvalidField, "the mode must be enforce, observe or disabled");
  }
}

v1::AccessKey::Mode ModeNamed(absl::string_view name) {
  if (name == "enforce") return v1::AccessKey::MODE_ENFORCE;
  return name == "observe" ? v1::AccessKey::MODE_OBSERVE : v1::AccessKey::MODE_DISABLED;
}

}  // namespace

absl::StatusOr<KeyRing> KeyRing::Find(db::Transaction& tx, const ResourceName& name) {
  ASSIGN_OR_RETURN(AppRecord app, FindApp(tx, name));
  ASSIGN_OR_RETURN(EnvironmentRecord env, FindEnvironment(tx, name));
  return KeyRing(std::move(app), std::move(env));
}

absl::StatusOr<KeyRing> KeyRing::Lock(Write& write, const ResourceName& name) {
  RETURN_IF_ERROR(Catalog::Lock(write).status());
  return Find(write.tx(), name);
}

ResourceName KeyRing::NameOf(const Id& key) const {
  return {.app = app_.name.app, .env = env_.name.env, .access_key = key};
}

v1::AccessKey KeyRing::KeyIn(const db::Row& row) const {
  v1::AccessKey key;
  key.set_name(NameOf(Id(row.Text("name_key"))).str());
  key.set_mode(ModeNamed(row.Text("mode")));
  key.set_description(row.Text("description"));
  key.set_etag(row.Text("etag"));
  *key.mutable_create_time() = ToTimestamp(row.Time("create_time"));
  return key;
}

absl::StatusOr<v1::AccessKey> KeyRing::Get(db::Transaction& tx, const Id& key) const {
  constexpr absl::string_view kSql =
      "SELECT * FROM access_keys WHERE app_id = $1 AND environment_id = $2 AND name_key = $3";
  ASSIGN_OR_RETURN(const db::Row row,
                   FindRow(tx, NameOf(key), kSql, {app_.id, env_.id, key.key()}));
  return KeyIn(row);
}

absl::StatusOr<v1::ListAccessKeysResponse> KeyRing::ListPage(
    db::Transaction& tx, const v1::ListAccessKeysRequest& request) const {
  constexpr absl::string_view kSql = R"sql(
    SELECT *, id AS cursor FROM access_keys
    WHERE app_id = $3 AND environment_id = $4 AND id > ('0' || $1)::bigint
    ORDER BY cursor LIMIT $2)sql";
  v1::ListAccessKeysResponse page;
  ASSIGN_OR_RETURN(*page.mutable_next_page_token(),
                   admin::ListPage(tx, request, kSql, {app_.id, env_.id}, [&](const db::Row& row) {
                     *page.add_access_keys() = KeyIn(row);
                     return true;
                   }));
  return page;
}

absl::StatusOr<v1::AccessKey> KeyRing::Add(Write& write, const Id& key, const std::string& secret,
                                           const v1::AccessKey& fields) const {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO access_keys (app_id, environment_id, name_key, secret, mode, description, seal_key)
    VALUES ($1, $2, $3, $4, $5, $6, nullif($7, '')))sql";
  // Or a dump of the database would be a way to the secrets, through a config service.
  ASSIGN_OR_RETURN(const std::string key_id, HoldSealingKey(write.tx()));
  ASSIGN_OR_RETURN(const std::string sealed, secrets::Seal(key_id, key.key(), secret));
  ASSIGN_OR_RETURN(const char* mode, ModeName(fields.mode()));
  RETURN_IF_ERROR(write.tx().Execute(
      kSql, {app_.id, env_.id, key.key(), db::Bytes{sealed}, mode, fields.description(), key_id}));
  RETURN_IF_ERROR(AnnounceChangeOf(write, key));
  return Get(write.tx(), key);
}

absl::StatusOr<v1::AccessKey> KeyRing::Save(Write& write, const Id& key,
                                            const v1::AccessKey& fields) const {
  constexpr absl::string_view kSql = R"sql(
    UPDATE access_keys SET mode = $4, description = $5, etag = new_etag()
    WHERE app_id = $1 AND environment_id = $2 AND name_key = $3)sql";
  ASSIGN_OR_RETURN(const char* mode, ModeName(fields.mode()));
  RETURN_IF_ERROR(
      write.tx().Execute(kSql, {app_.id, env_.id, key.key(), mode, fields.description()}));
  RETURN_IF_ERROR(AnnounceChangeOf(write, key));
  return Get(write.tx(), key);
}

absl::Status KeyRing::Remove(Write& write, const Id& key) const {
  constexpr absl::string_view kSql = R"sql(
    DELETE FROM access_keys WHERE app_id = $1 AND environment_id = $2 AND name_key = $3
    RETURNING true)sql";
  RETURN_IF_ERROR(FindRow(write.tx(), NameOf(key), kSql, {app_.id, env_.id, key.key()}).status());
  return AnnounceChangeOf(write, key);
}

absl::Status KeyRing::AnnounceChangeOf(Write& write, const Id& key) const {
  constexpr absl::string_view kSql =
      "SELECT name_key, mode FROM access_keys WHERE app_id = $1 AND environment_id = $2 ORDER BY "
      "id";
  ASSIGN_OR_RETURN(const db::Rows rows, write.tx().Query(kSql, {app_.id, env_.id}));
  RETURN_IF_ERROR(limits::CheckCount("access keys of an app in an environment", rows.size(),
                                     limits::kAccessKeysPerApp));
  internal::v1::AccessKeys keys;
  for (const db::Row& row : rows) {
    const v1::AccessKey::Mode mode = ModeNamed(row.Text("mode"));
    if (mode == v1::AccessKey::MODE_DISABLED) continue;
    internal::v1::AccessKeys::Key& listed = *keys.add_keys();
    listed.set_id(row.Text("name_key"));
    listed.set_enforced(mode == v1::AccessKey::MODE_ENFORCE);
  }
  write.Concerns(NameOf(key));
  write.Announce(env_.id, {changelog::kAccessKeys, app_.name.app.key(), keys.SerializeAsString()});
  return absl::OkStatus();
}

}  // namespace serin::admin
