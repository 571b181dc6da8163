#include "admin-service/migrations/migrate.h"

#include <array>

#include "absl/strings/str_cat.h"

#include "common/program/log.h"
#include "common/status/macros.h"

namespace serin::admin {
namespace {

// Version N is at index N - 1.
constexpr auto kScripts = std::to_array<const char*>({
#include "migration_scripts.inc"
});

}  // namespace

absl::Status Migrate(db::Transaction& tx) {
  RETURN_IF_ERROR(tx.ExecuteScript("SET LOCAL statement_timeout = 0"));
  RETURN_IF_ERROR(tx.ExecuteScript(R"sql(
    SELECT pg_advisory_xact_lock(hashtext('serin migrations'));
    CREATE TABLE IF NOT EXISTS schema_migrations (
      version    integer PRIMARY KEY,
      apply_time timestamptz NOT NULL DEFAULT now()
    ))sql"));
  constexpr absl::string_view kState = R"sql(
    SELECT max(version) AS version, current_setting('server_encoding') AS encoding
    FROM schema_migrations)sql";
  ASSIGN_OR_RETURN(const db::Rows state, tx.Query(kState, {}));
  if (const std::string encoding = state.front().Text("encoding"); encoding != "UTF8") {
    return absl::FailedPreconditionError(
        absl::StrCat("the database's encoding is ", encoding, "; create it with ENCODING 'UTF8'"));
  }
  const auto current = static_cast<size_t>(state.front().Int("version"));
  if (current > kScripts.size()) {
    return absl::FailedPreconditionError(
        absl::StrCat("the database's schema is version ", current, ", newer than the ",
                     kScripts.size(), " that this build knows; run a newer serin-admin"));
  }
  for (size_t version = current + 1; version <= kScripts.size(); ++version) {
    LOG(INFO) << "migrating the schema to version " << version;
    RETURN_IF_ERROR(tx.ExecuteScript(kScripts[version - 1]));
    RETURN_IF_ERROR(tx.Execute("INSERT INTO schema_migrations (version) VALUES ($1)", {version}));
  }
  return absl::OkStatus();
}

}  // namespace serin::admin
