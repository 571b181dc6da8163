#include "admin-service/secrets/access_key_store.h"

#include "admin-service/config/catalog/catalog.h"
#include "admin-service/config/catalog/master_key.h"
#include "admin-service/core/lookup.h"
#include "admin-service/core/lost_entries.h"
#include "admin-service/core/paging.h"
#include "admin-service/fleet/keyless_instances.h"
#include "admin-service/fleet/lockout.h"
#include "admin-service/fleet/session_store.h"
#include "common/base/error.h"
#include "common/changelog/decode.h"
#include "common/changelog/snapshot.h"
#include "common/model/limits.h"
#include "common/secrets/encryption_keys.h"
#include "common/secrets/key_file.h"
#include "serin/internal/v1/change_log.pb.h"

namespace serin::admin {
namespace {

constexpr const char* kIfLeaked = "a key that has leaked can be revoked at once";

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

absl::StatusOr<AppAccessKeys> AppAccessKeys::Find(db::Transaction& tx, const ResourceName& name) {
  ASSIGN_OR_RETURN(AppRecord app, FindApp(tx, name));
  ASSIGN_OR_RETURN(EnvironmentRecord env, FindEnvironment(tx, name));
  return AppAccessKeys(std::move(app), std::move(env));
}

absl::StatusOr<AppAccessKeys> AppAccessKeys::Lock(Write& write, const ResourceName& name) {
  RETURN_IF_ERROR(Catalog::Lock(write).status());
  return Find(write.tx(), name);
}

ResourceName AppAccessKeys::NameOf(const Id& key) const {
  return {.app = app_.name.app, .env = env_.name.env, .access_key = key};
}

v1::AccessKey AppAccessKeys::KeyIn(const db::Row& row) const {
  v1::AccessKey key;
  key.set_name(NameOf(Id(row.Text("name_key"))).str());
  key.set_mode(ModeNamed(row.Text("mode")));
  key.set_description(row.Text("description"));
  key.set_etag(row.Text("etag"));
  *key.mutable_create_time() = ToTimestamp(row.Time("create_time"));
  return key;
}

absl::StatusOr<v1::AccessKey> AppAccessKeys::Get(db::Transaction& tx, const Id& key) const {
  constexpr absl::string_view kSql =
      "SELECT * FROM access_keys WHERE app_id = $1 AND environment_id = $2 AND name_key = $3";
  ASSIGN_OR_RETURN(const db::Row row,
                   FindRow(tx, NameOf(key), kSql, {app_.id, env_.id, key.key()}));
  return KeyIn(row);
}

absl::StatusOr<v1::ListAccessKeysResponse> AppAccessKeys::ListPage(
    db::Transaction& tx, const v1::ListAccessKeysRequest& request) const {
  constexpr absl::string_view kSql = R"sql(
    SELECT *, id AS cursor FROM access_keys
    WHERE app_id = $3 AND environment_id = $4 AND id > ('0' || $1)::bigint
    ORDER BY cursor LIMIT $2)sql";
  return ListEveryRow(tx, request, kSql, {app_.id, env_.id},
                      &v1::ListAccessKeysResponse::mutable_access_keys,
                      [this](const db::Row& row) { return KeyIn(row); });
}

absl::Status AppAccessKeys::Insert(db::Transaction& tx, const Id& key, const std::string& secret,
                                   const char* mode, const std::string& description) const {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO access_keys (app_id, environment_id, name_key, secret, mode, description, seal_key)
    VALUES ($1, $2, $3, $4, $5, $6, $7))sql";
  // Encrypted, or a dump of the database would give access to secrets through a config service.
  ASSIGN_OR_RETURN(const std::string master_id, LockMasterKey(tx));
  RETURN_IF_ERROR(CheckReplicasHaveKey(tx, master_id, env_.name.env));
  const std::string key_id = secrets::IdFor(master_id, env_.name.env);
  ASSIGN_OR_RETURN(const std::string sealed, secrets::Seal(key_id, key.key(), secret));
  return tx.Execute(kSql,
                    {app_.id, env_.id, key.key(), db::Bytes{sealed}, mode, description, key_id});
}

absl::StatusOr<v1::AccessKey> AppAccessKeys::Add(Write& write, const Id& key,
                                                 const std::string& secret,
                                                 const v1::AccessKey& fields) const {
  ASSIGN_OR_RETURN(const char* mode, ModeName(fields.mode()));
  ASSIGN_OR_RETURN(const Admission before, LoadAdmission(write.tx()));
  RETURN_IF_ERROR(Insert(write.tx(), key, secret, mode, fields.description()));
  ASSIGN_OR_RETURN(
      const db::Rows all,
      write.tx().Query("SELECT id FROM access_keys WHERE app_id = $1 AND environment_id = $2",
                       {app_.id, env_.id}));
  RETURN_IF_ERROR(limits::CheckCount("access keys of an app in an environment", all.size(),
                                     limits::kAccessKeysPerApp));

  ASSIGN_OR_RETURN(const Admission after, Announce(write));
  Declare(write, before, after, "refuse every client without a new access key",
          "create the key in observe mode, and then ask to enforce it");
  write.SetAuditResource(NameOf(key));
  return Get(write.tx(), key);
}

absl::StatusOr<v1::AccessKey> AppAccessKeys::Save(Write& write, const Id& key,
                                                  const v1::AccessKey& fields) const {
  constexpr absl::string_view kSql = R"sql(
    UPDATE access_keys SET mode = $4, description = $5, etag = new_etag()
    WHERE app_id = $1 AND environment_id = $2 AND name_key = $3)sql";
  ASSIGN_OR_RETURN(const char* mode, ModeName(fields.mode()));
  ASSIGN_OR_RETURN(const v1::AccessKey old, Get(write.tx(), key));
  ASSIGN_OR_RETURN(const Admission before, LoadAdmission(write.tx()));
  RETURN_IF_ERROR(
      write.tx().Execute(kSql, {app_.id, env_.id, key.key(), mode, fields.description()}));
  ASSIGN_OR_RETURN(const Admission after,
                   fields.mode() == v1::AccessKey::MODE_DISABLED
                       ? AnnounceWithout(write, before.openness().has_enforced_key)
                       : Announce(write));
  const std::string summary = absl::StrCat("put access key ", key.key(), " in mode ", mode);
  if (fields.mode() == v1::AccessKey::MODE_DISABLED) {
    Declare(write, before, after, summary, kIfLeaked);
  } else if (old.mode() == v1::AccessKey::MODE_DISABLED) {
    // It may have been disabled for a leak.
    write.Affects(EffectOf(summary));
  } else {
    Declare(write, before, after, summary);
  }
  write.SetAuditResource(NameOf(key));
  return Get(write.tx(), key);
}

absl::Status AppAccessKeys::Remove(Write& write, const Id& key) const {
  ASSIGN_OR_RETURN(const Admission before, LoadAdmission(write.tx()));
  RETURN_IF_ERROR(Delete(write.tx(), key));
  ASSIGN_OR_RETURN(const Admission after,
                   AnnounceWithout(write, before.openness().has_enforced_key));
  Declare(write, before, after, "delete access key " + key.key(), kIfLeaked);
  write.SetAuditResource(NameOf(key));
  return absl::OkStatus();
}

absl::Status AppAccessKeys::Revoke(Write& write, const Id& key) const {
  ASSIGN_OR_RETURN(const Admission before, LoadAdmission(write.tx()));
  RETURN_IF_ERROR(Delete(write.tx(), key));
  write.Exempt(Exemption::kRevokeKey, name());
  write.SetAuditResource(NameOf(key));
  return AnnounceWithout(write, before.openness().has_enforced_key).status();
}

absl::StatusOr<bool> AppAccessKeys::WasRevoked(db::Transaction& tx, const Id& key) const {
  constexpr absl::string_view kSql = R"sql(
    SELECT FROM audit_events WHERE resource_key = $1 AND kind <> 'refusal'
      AND method LIKE '%.RevokeAccessKey' LIMIT 1)sql";
  return ReturnsAnyRow(tx, kSql, {NameOf(key).key() + "/"});
}

absl::Status AppAccessKeys::KeepLost(Write& write) const {
  constexpr absl::string_view kClear = R"sql(
    WITH unset AS (DELETE FROM app_access WHERE app_id = $1 AND environment_id = $2)
    DELETE FROM access_keys
    WHERE app_id = $1 AND environment_id = $2 AND mode <> 'disabled' AND name_key <> ALL($3)
      AND create_epoch NOT IN (SELECT epochs_since_restore($2)))sql";
  constexpr absl::string_view kSetMode = R"sql(
    UPDATE access_keys SET mode = $4, etag = new_etag()
    WHERE app_id = $1 AND environment_id = $2 AND name_key = $3 RETURNING true)sql";
  // A replica that comes later may know that one of these had been revoked.
  constexpr absl::string_view kBackdate = R"sql(
    UPDATE access_keys SET create_epoch = ''
    WHERE app_id = $1 AND environment_id = $2 AND name_key = ANY($3))sql";
  db::Transaction& tx = write.tx();
  ASSIGN_OR_RETURN(const auto lost,
                   FindLost(tx, env_.id, changelog::kAccessKeys, app_.name.app.key()));
  if (!lost) return absl::OkStatus();
  ASSIGN_OR_RETURN(const auto served, changelog::DataOf<internal::v1::AccessKeys>(
                                          changelog::FromSnapshot(lost->entries(0))));
  std::vector<std::string> ids;
  bool had_enforced_key = false;
  for (const internal::v1::AccessKeys::Key& key : served.keys()) {
    had_enforced_key |= key.enforced();
    const char* mode = key.enforced() ? "enforce" : "observe";
    ASSIGN_OR_RETURN(const db::Rows found,
                     tx.Query(kSetMode, {app_.id, env_.id, ids.emplace_back(key.id()), mode}));
    ASSIGN_OR_RETURN(const bool was_revoked, WasRevoked(tx, Id(key.id())));
    if (found.empty() && !was_revoked) {
      RETURN_IF_ERROR(
          Insert(tx, Id(key.id()), lost->access_keys().at(key.id()), mode, "Kept after a restore"));
    }
  }
  RETURN_IF_ERROR(tx.Execute(kBackdate, {app_.id, env_.id, ids}));
  RETURN_IF_ERROR(tx.Execute(kClear, {app_.id, env_.id, ids}));
  if (served.has_open()) RETURN_IF_ERROR(SaveOpen(tx, served.open()));
  return AnnounceWithout(write, had_enforced_key).status();
}

absl::StatusOr<Admission> AppAccessKeys::LoadAdmission(db::Transaction& tx) const {
  return Admission::Load(tx, app_, env_);
}

absl::StatusOr<v1::AppAccess> AppAccessKeys::SetOpen(Write& write, bool open) const {
  ASSIGN_OR_RETURN(const Admission before, LoadAdmission(write.tx()));
  if (open && before.openness().has_enforced_key) {
    return Error(reasons::kInUse, name().target(),
                 " has an enforced access key, which keeps it closed; ",
                 "put each such key in observe mode first");
  }
  RETURN_IF_ERROR(SaveOpen(write.tx(), open));
  ASSIGN_OR_RETURN(const Admission after, Announce(write));
  if (open && before.openness().app_is_open != true) {
    // Even in an open environment, since it stays open when that is closed.
    write.Affects(EffectOf("open it to clients without an access key"));
  } else {
    Declare(write, before, after, "close it to clients without an access key");
  }
  return ToProto(name(), after.openness());
}

absl::StatusOr<std::vector<std::string>> AppAccessKeys::ClientsRefusedSince(
    db::Transaction& tx, const Admission& before) const {
  ASSIGN_OR_RETURN(const Admission after, LoadAdmission(tx));
  ASSIGN_OR_RETURN(const std::vector<StoredSession> sessions,
                   LoadServedSessions(tx, env_.id, app_.name.app));
  std::set<std::string> names;
  for (const StoredSession& stored : sessions) {
    const v1::Client& client = stored.session.client();
    if (before.Admits(client.access_key()) && !after.Admits(client.access_key())) {
      names.insert(NameOfClient(client));
    }
  }
  if (before.openness().is_open() && !after.openness().is_open()) {
    ASSIGN_OR_RETURN(const auto services, FindServicesWithKeylessInstances(tx, env_.id));
    for (const v1::Service& service : services) {
      if (Id(service.app()) != app_.name.app) continue;
      ASSIGN_OR_RETURN(const auto name, ResourceName::Parse(service.name()));
      names.insert("instances of " + name.service.str());
    }
  }
  return std::vector(names.begin(), names.end());
}

absl::Status AppAccessKeys::Delete(db::Transaction& tx, const Id& key) const {
  constexpr absl::string_view kSql = R"sql(
    DELETE FROM access_keys WHERE app_id = $1 AND environment_id = $2 AND name_key = $3
    RETURNING true)sql";
  return FindRow(tx, NameOf(key), kSql, {app_.id, env_.id, key.key()}).status();
}

absl::Status AppAccessKeys::SaveOpen(db::Transaction& tx, bool open) const {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO app_access (app_id, environment_id, open) VALUES ($1, $2, $3)
    ON CONFLICT (app_id, environment_id) DO UPDATE SET open = $3)sql";
  return tx.Execute(kSql, {app_.id, env_.id, open});
}

absl::StatusOr<Admission> AppAccessKeys::Announce(Write& write) const {
  ASSIGN_OR_RETURN(Admission now, LoadAdmission(write.tx()));
  write.Announce(name(), env_.id,
                 {changelog::kAccessKeys, app_.name.app.key(), now.entry().SerializeAsString()});
  return now;
}

// Announces the keys after one is removed or disabled, which must never open the app.
absl::StatusOr<Admission> AppAccessKeys::AnnounceWithout(Write& write,
                                                         bool had_enforced_key) const {
  ASSIGN_OR_RETURN(const Admission now, LoadAdmission(write.tx()));
  if (had_enforced_key && !now.openness().has_enforced_key) {
    RETURN_IF_ERROR(SaveOpen(write.tx(), /*open=*/false));
  }
  return Announce(write);
}

void AppAccessKeys::Declare(Write& write, const Admission& before, const Admission& after,
                            std::string summary, std::string advice) const {
  if (after.OnlyAddsKeysTo(before)) {
    write.Exempt(before.OnlyAddsKeysTo(after) ? Exemption::kUnseen : Exemption::kAddKey, name());
  } else {
    write.Affects(EffectOf(std::move(summary), std::move(advice)));
  }
}

Effect AppAccessKeys::EffectOf(std::string summary, std::string advice) const {
  return {.kind = Effect::Kind::kAccess,
          .target = name(),
          .summary = std::move(summary),
          .advice = std::move(advice),
          .subjects = {name()}};
}

}  // namespace serin::admin
