#include "admin-service/core/migrations/migrate.h"

#include <array>

#include "absl/strings/str_cat.h"

#include "common/base/macros.h"
#include "common/base/runtime/log.h"
#include "common/db/schema.h"

namespace serin::admin {
namespace {

// Version N is at index N - 1.
constexpr auto kScripts = std::to_array<const char*>({
#include "migration_scripts.inc"

});
static_assert(kScripts.size() == db::kSchemaVersion);

// Replicas go on reading during a migration. One that held a table and waited for another would
// deadlock with a later statement, at every try. So all are locked first, in the order of a check.
constexpr const char* kLockEveryTable = R"sql(
  DO $$ BEGIN
    EXECUTE (SELECT 'LOCK TABLE ' || string_agg(quote_ident(tablename), ', ' ORDER BY
                      array_position('{schema_migrations,revision_counters,environments}', tablename::text))
             FROM pg_tables WHERE schemaname = current_schema() AND pg_has_role(tableowner, 'USAGE'));
  END $$)sql";

}  // namespace

absl::Status Migrate(db::Transaction& tx) {
  RETURN_IF_ERROR(tx.ExecuteScript("SET LOCAL statement_timeout = 0"));
  RETURN_IF_ERROR(tx.ExecuteScript(R"sql(
    SELECT pg_advisory_xact_lock(hashtext('serin migrations'));
    CREATE TABLE IF NOT EXISTS schema_migrations (
      version    integer PRIMARY KEY,
      apply_time timestamptz NOT NULL DEFAULT now()
    ))sql"));
  ASSIGN_OR_RETURN(const db::Rows state,
                   tx.Query("SELECT current_setting('server_encoding') AS encoding", {}));
  if (const std::string encoding = state.front().Text("encoding"); encoding != "UTF8") {
    return absl::FailedPreconditionError(
        absl::StrCat("the database's encoding is ", encoding, "; create it with ENCODING 'UTF8'"));
  }
  ASSIGN_OR_RETURN(const size_t current, db::ReadSchemaVersion(tx));
  if (current < kScripts.size()) RETURN_IF_ERROR(tx.ExecuteScript(kLockEveryTable));
  for (size_t version = current + 1; version <= kScripts.size(); ++version) {
    LOG(INFO) << "migrating the schema to version " << version;
    RETURN_IF_ERROR(tx.ExecuteScript(kScripts[version - 1]));
    RETURN_IF_ERROR(tx.Execute("INSERT INTO schema_migrations (version) VALUES ($1)", {version}));
  }
  return absl::OkStatus();
}

}  // namespace serin::admin
