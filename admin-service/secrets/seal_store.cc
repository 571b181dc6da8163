#include "admin-service/secrets/seal_store.h"

#include <algorithm>
#include <array>

#include "absl/strings/str_join.h"

#include "admin-service/catalog/sealing.h"
#include "common/secrets/key_file.h"
#include "common/status/error.h"

namespace serin::admin {
namespace {

// Few, since each may be a whole file.
constexpr int kValuesPerBatch = 50;

struct SealedColumn {
  const char* table;
  const char* column;
  // What each row's encryption is bound to.
  const char* context;
};

constexpr SealedColumn kValues{"config_values", "value", "key"};
// These are all encrypted, once there is a key.
constexpr std::array<SealedColumn, 2> kCredentials{
    {{"access_keys", "secret", "name_key"}, {"webhooks", "secret", "name_key"}}};

// Encrypts the row with `key_id`, or with an empty one decrypts it. Returns its text.
absl::StatusOr<std::string> Reseal(db::Transaction& tx, const SealedColumn& where,
                                   const db::Row& row, const std::string& key_id) {
  const std::string context = row.Text(where.context);
  ASSIGN_OR_RETURN(std::string text, secrets::Unseal(row, where.column, context));
  ASSIGN_OR_RETURN(const std::string sealed, secrets::Seal(key_id, context, text));
  RETURN_IF_ERROR(tx.Execute(absl::StrCat("UPDATE ", where.table, " SET ", where.column,
                                          " = $2, seal_key = nullif($3, '') WHERE id = $1"),
                             {row.Int("id"), db::Bytes{sealed}, key_id}));
  return text;
}

absl::StatusOr<int64_t> ResealCredentials(db::Transaction& tx, const std::string& key_id) {
  int64_t count = 0;
  for (const SealedColumn& where : kCredentials) {
    const std::string sql =
        absl::StrCat("SELECT * FROM ", where.table, " WHERE seal_key IS DISTINCT FROM $1");
    ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(sql, {key_id}));
    for (const db::Row& row : rows) RETURN_IF_ERROR(Reseal(tx, where, row, key_id).status());
    count += static_cast<int64_t>(rows.size());
  }
  return count;
}

// A replica without the key could load nothing more, rollbacks included.
absl::Status CheckReplicasHave(db::Transaction& tx, const std::string& key_id) {
  constexpr absl::string_view kSql = R"sql(
    SELECT DISTINCT e.name FROM config_replicas r JOIN environments e ON e.id = r.environment_id
    WHERE r.expire_time > now() AND $1 <> ALL(r.key_ids) ORDER BY 1)sql";
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {key_id}));
  if (rows.empty()) return absl::OkStatus();
  const auto name = [](std::string* out, const db::Row& row) { *out += row.Text("name"); };
  return Error(reasons::kSecretKeyMissing, "a config replica of ", absl::StrJoin(rows, ", ", name),
               " does not have the key ", key_id,
               " yet; put it in every --secret_key_file, and try again in a few seconds");
}

absl::StatusOr<std::string> UseLastKey(db::Transaction& tx) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO sealing_key (key_id) VALUES ($1) ON CONFLICT (only_row) DO UPDATE SET key_id = $1)sql";
  ASSIGN_OR_RETURN(const std::vector<std::string> ids, secrets::KeyIds());
  if (ids.empty()) {
    return Error(reasons::kSecretKeyMissing,
                 "secrets take a key, and the admin service has no --secret_key_file");
  }
  RETURN_IF_ERROR(CheckReplicasHave(tx, ids.back()));
  RETURN_IF_ERROR(tx.Execute(kSql, {ids.back()}));
  return ids.back();
}

}  // namespace

absl::Status CheckSealingKey(db::Transaction& tx) {
  ASSIGN_OR_RETURN(const std::string key_id, HoldSealingKey(tx));
  return secrets::Seal(key_id, "", "").status();
}

absl::Status EnsureSealingKey(Write& write) {
  ASSIGN_OR_RETURN(std::string key_id, HoldSealingKey(write.tx()));
  if (!key_id.empty()) return CheckReplicasHave(write.tx(), key_id);
  ASSIGN_OR_RETURN(key_id, UseLastKey(write.tx()));
  return ResealCredentials(write.tx(), key_id).status();
}

absl::StatusOr<v1::RotateSecretKeyResponse> Rotate(Write& write) {
  // Two ranges of the index, where `<>` would read all of it.
  constexpr absl::string_view kOthers = " FROM config_values WHERE seal_key < $1 OR seal_key > $1";
  db::Transaction& tx = write.tx();
  ASSIGN_OR_RETURN(const std::string key_id, UseLastKey(tx));
  ASSIGN_OR_RETURN(const int64_t credentials, ResealCredentials(tx, key_id));
  ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(absl::StrCat("SELECT *", kOthers, " LIMIT $2"),
                                                 {key_id, kValuesPerBatch}));
  for (const db::Row& row : rows) RETURN_IF_ERROR(Reseal(tx, kValues, row, key_id).status());
  ASSIGN_OR_RETURN(const db::Rows left,
                   tx.Query(absl::StrCat("SELECT count(*)", kOthers), {key_id}));
  v1::RotateSecretKeyResponse response;
  response.set_key_id(key_id);
  response.set_encrypted(credentials + static_cast<int64_t>(rows.size()));
  response.set_remaining(left.at(0).Int("count"));
  return response;
}

absl::Status ApplyMarks(Write& write, const Namespace& ns, const std::vector<std::string>& keys,
                        secrets::Masker& hidden) {
  constexpr absl::string_view kSql = R"sql(
    SELECT v.* FROM config_values v
    WHERE definition_id = $1 AND environment_id = $2 AND key = ANY($3) AND value IS NOT NULL
      AND ($4::bigint = 0 OR app_id = $4) AND id > $5
      AND (seal_key IS NULL) = EXISTS (
        SELECT FROM secret_keys_of($1, $2, v.app_id) s WHERE s.key = v.key COLLATE "C")
    ORDER BY id LIMIT $6)sql";
  db::Transaction& tx = write.tx();
  ASSIGN_OR_RETURN(const std::string key_id, HoldSealingKey(tx));
  const int64_t only_app = ns.defined_by == ns.name.app ? 0 : ns.app_id;
  for (int64_t after = 0;;) {
    ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(kSql, {ns.definition_id, ns.environment_id, keys,
                                                          only_app, after, kValuesPerBatch}));
    if (rows.empty()) return absl::OkStatus();
    for (const db::Row& row : rows) {
      const bool is_plain = row.IsNull("seal_key");
      ASSIGN_OR_RETURN(const std::string text, Reseal(tx, kValues, row, is_plain ? key_id : ""));
      if (is_plain) hidden.Add(text);
    }
    after = rows.back().Int("id");
  }
}

}  // namespace serin::admin
