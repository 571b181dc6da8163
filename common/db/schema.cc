#include "common/db/schema.h"

#include "absl/strings/str_cat.h"

#include "common/status/macros.h"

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

}  // namespace serin::db
