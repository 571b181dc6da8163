#include "admin-service/secrets/encryption.h"

#include <algorithm>
#include <array>
#include <ranges>

#include "absl/strings/str_cat.h"

#include "admin-service/config/catalog/master_key.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/to_vector.h"
#include "common/secrets/key_file.h"

namespace serin::admin {
namespace {

// Few, since each may be a whole file.
constexpr ptrdiff_t kValuesPerBatch = 50;

struct EncryptedColumn {
  const char* table;
  const char* column;
  // What each row's encryption is bound to.
  const char* context;
  // Whether config replicas read it, so that it takes the key of its row's environment.
  bool is_served;
};

constexpr EncryptedColumn kValues{"config_values", "value", "key", true};
// Every row of these is encrypted.
constexpr std::array<EncryptedColumn, 4> kCredentials{
    {{"restore_differences", "content", "key", false},
     {"access_keys", "secret", "name_key", true},
     {"endpoints", "secret", "name_key", false},
     {"webhooks", "secret", "name_key", false}}};

// SQL for the id of the key that the row `t` should have, under the master key $1. What is left of
// a deleted environment takes the master key itself.
const char* ExpectedKeyOf(const EncryptedColumn& where) {
  if (!where.is_served) return "$1::text";
  return "($1::text || coalesce((SELECT '/' || name_key FROM environments"
         " WHERE id = t.environment_id), ''))";
}

std::vector<int64_t> IdsIn(const db::Rows& rows) {
  return ToVector(rows, [](const db::Row& row) { return row.Int("id"); });
}

// Encrypts the rows under `master_id`, or with an empty one decrypts them.
absl::Status Reencrypt(db::Transaction& tx, const EncryptedColumn& where,
                       const std::vector<int64_t>& ids, const std::string& master_id) {
  const std::string select = absl::StrCat("SELECT t.*, ", ExpectedKeyOf(where), " AS due_key FROM ",
                                          where.table, " t WHERE id = ANY($2)");
  const std::string update = absl::StrCat("UPDATE ", where.table, " SET ", where.column,
                                          " = $2, seal_key = nullif($3, '') WHERE id = $1");
  for (auto first = ids.begin(); first != ids.end();) {
    const auto last = first + std::min(kValuesPerBatch, ids.end() - first);
    ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(select, {master_id, std::vector(first, last)}));
    for (const db::Row& row : rows) {
      const std::string context = row.Text(where.context);
      const std::string key_id = master_id.empty() ? "" : row.Text("due_key");
      ASSIGN_OR_RETURN(const std::string text, secrets::Unseal(row, where.column, context));
      ASSIGN_OR_RETURN(const std::string sealed, secrets::Seal(key_id, context, text));
      RETURN_IF_ERROR(tx.Execute(update, {row.Int("id"), db::Bytes{sealed}, key_id}));
    }
    first = last;
  }
  return absl::OkStatus();
}

absl::StatusOr<int64_t> ReencryptCredentials(db::Transaction& tx, const std::string& master_id) {
  int64_t count = 0;
  for (const EncryptedColumn& where : kCredentials) {
    const std::string sql =
        absl::StrCat("SELECT id FROM ", where.table, " t WHERE seal_key IS DISTINCT FROM ",
                     ExpectedKeyOf(where));
    ASSIGN_OR_RETURN(const db::Rows rows, tx.Query(sql, {master_id}));
    RETURN_IF_ERROR(Reencrypt(tx, where, IdsIn(rows), master_id));
    count += static_cast<int64_t>(rows.size());
  }
  return count;
}

// The secret values that do not have their due key under the master key $1. As '0' comes right
// after '/', those are two ranges of the index.
constexpr absl::string_view kValuesToReencrypt = R"sql(
  FROM config_values t
  WHERE (seal_key <= $1 OR seal_key >= $1 || '0')
    AND (seal_key <> $1 OR EXISTS (SELECT FROM environments WHERE id = t.environment_id)))sql";

absl::Status UseKey(db::Transaction& tx, const std::string& master_id) {
  constexpr absl::string_view kSql = R"sql(
    INSERT INTO sealing_key (key_id, by_environment) VALUES ($1, true)
    ON CONFLICT (only_row) DO UPDATE SET key_id = $1, by_environment = true)sql";
  return tx.Execute(kSql, {master_id});
}

// The file's last key that the live replicas have. One without a key file does not count: it takes
// no changes from this schema, and its successor cannot start without one.
absl::StatusOr<std::string> ChooseFirstKey(db::Transaction& tx) {
  constexpr absl::string_view kLacking = R"sql(
    SELECT true FROM config_replicas WHERE expire_time > now() AND key_ids <> '{}'
      AND NOT EXISTS (SELECT FROM unnest(key_ids) held WHERE split_part(held, '/', 1) = $1))sql";
  ASSIGN_OR_RETURN(const std::vector<std::string> ids, secrets::KeyIds());
  for (const std::string& id : std::views::reverse(ids)) {
    ASSIGN_OR_RETURN(const db::Rows lacking, tx.Query(kLacking, {id}));
    if (lacking.empty()) return id;
  }
  return Error(reasons::kSecretKeyMissing,
               "--secret_key_file has no key that every running config replica has too; add its "
               "last line to their files");
}

}  // namespace

absl::Status SetUpEncryption(db::Transaction& tx) {
  ASSIGN_OR_RETURN(const db::Rows in_use, tx.Query("SELECT * FROM sealing_key FOR SHARE", {}));
  if (!in_use.empty()) {
    RETURN_IF_ERROR(secrets::Seal(in_use.front().Text("key_id"), "", "").status());
    if (in_use.front().Bool("by_environment")) return absl::OkStatus();
  }
  ASSIGN_OR_RETURN(const std::string master_id, ChooseFirstKey(tx));
  RETURN_IF_ERROR(UseKey(tx, master_id));
  RETURN_IF_ERROR(ReencryptCredentials(tx, master_id).status());
  ASSIGN_OR_RETURN(const db::Rows values,
                   tx.Query(absl::StrCat("SELECT id", kValuesToReencrypt), {master_id}));
  return Reencrypt(tx, kValues, IdsIn(values), master_id);
}

absl::Status CheckReplicasHaveMasterKey(Write& write) {
  ASSIGN_OR_RETURN(const std::string master_id, LockMasterKey(write.tx()));
  return CheckReplicasHaveKey(write.tx(), master_id, Id());
}

absl::StatusOr<v1::RotateSecretKeyResponse> RotateMasterKey(Write& write) {
  db::Transaction& tx = write.tx();
  ASSIGN_OR_RETURN(const std::vector<std::string> ids, secrets::KeyIds());
  const std::string& master_id = ids.back();
  RETURN_IF_ERROR(CheckReplicasHaveKey(tx, master_id, Id()));
  RETURN_IF_ERROR(UseKey(tx, master_id));
  ASSIGN_OR_RETURN(const int64_t credentials, ReencryptCredentials(tx, master_id));
  ASSIGN_OR_RETURN(const db::Rows values,
                   tx.Query(absl::StrCat("SELECT id", kValuesToReencrypt, " LIMIT $2"),
                            {master_id, int64_t{kValuesPerBatch}}));
  RETURN_IF_ERROR(Reencrypt(tx, kValues, IdsIn(values), master_id));
  ASSIGN_OR_RETURN(const db::Rows left,
                   tx.Query(absl::StrCat("SELECT count(*)", kValuesToReencrypt), {master_id}));
  v1::RotateSecretKeyResponse response;
  response.set_key_id(master_id);
  response.set_encrypted(credentials + static_cast<int64_t>(values.size()));
  response.set_remaining(left.at(0).Int("count"));
  return response;
}

absl::Status SetEncrypted(db::Transaction& tx, const std::vector<int64_t>& value_ids,
                          bool encrypted) {
  if (value_ids.empty()) return absl::OkStatus();
  ASSIGN_OR_RETURN(const std::string master_id, LockMasterKey(tx));
  return Reencrypt(tx, kValues, value_ids, encrypted ? master_id : "");
}

}  // namespace serin::admin
