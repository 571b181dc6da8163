#include "common/db/schema.h"

#include <utility>

#include "absl/strings/str_cat.h"

#include "common/base/macros.h"

namespace serin::db {

absl::StatusOr<size_t> ReadSchemaVersion(Transaction& tx) {
  ASSIGN_OR_RETURN(const Rows rows,
                   tx.Query("SELECT max(version) AS version FROM schema_migrations", {}));
  const auto version = static_cast<size_t>(rows.front().Int("version"));
  if (version <= kSchemaVersion) return version;
  return absl::FailedPreconditionError(absl::StrCat("the database's schema is version ", version,
                                                    ", newer than the ", kSchemaVersion,
                                                    " that this build knows; run a newer Serin"));
}

absl::Status CheckReplicaCanFollow(Transaction& tx) {
  // As JSON, since an older schema lacks the column.
  constexpr absl::string_view kSql = R"sql(
    SELECT max(version) AS version, max((to_jsonb(m) ->> 'oldest_replica')::int) AS oldest
    FROM schema_migrations m)sql";
  ASSIGN_OR_RETURN(const Rows rows, tx.Query(kSql, {}));
  const int64_t version = rows.front().Int("version");
  const std::string found = absl::StrCat("the database's schema is version ", version);
  if (std::cmp_less(version, kSchemaVersion)) {
    return absl::UnavailableError(absl::StrCat(found, ", and this build needs ", kSchemaVersion,
                                               "; upgrade the admin service first"));
  }
  if (std::cmp_less_equal(rows.front().Int("oldest"), kSchemaVersion)) return absl::OkStatus();
  return absl::FailedPreconditionError(absl::StrCat(found, ", which a build for ", kSchemaVersion,
                                                    " cannot follow; run a newer Serin"));
}

}  // namespace serin::db
