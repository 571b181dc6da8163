#include "tests/support/backup.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/substitute.h"

namespace serin::test {

std::string DumpDatabase(const std::string& url) {
  const std::string dump = MustRun({PostgresProgram("pg_dump"), "--clean", "--if-exists", url});
  std::string script;
  for (const absl::string_view line : absl::StrSplit(dump, '\n')) {
    if (absl::StartsWith(line, "\\restrict") || absl::StartsWith(line, "\\unrestrict")) continue;
    absl::StrAppend(&script, line, "\n");
  }
  return script;
}

void RestoreDatabase(const std::string& url, const std::string& dump, const Arguments& options) {
  Arguments psql = {PostgresProgram("psql"), "--no-psqlrc", "--set=ON_ERROR_STOP=1", "--file=-",
                    "--dbname=" + url};
  psql.insert(psql.end(), options.begin(), options.end());
  // Under live readers, PostgreSQL may pick the script to end a deadlock. Tries are counted, since
  // one can wait a minute for the lock of a replica that a test has stopped.
  constexpr int kMostTries = 50;
  Outcome outcome;
  for (int i = 0; i < kMostTries; ++i) {
    outcome = RunProgram(psql, {.input = dump});
    if (!absl::StrContains(outcome.err, "deadlock detected")) break;
  }
  if (outcome.exit_code != 0) throw std::runtime_error(outcome.err);
}

void MigrateAhead(const std::string& url, const std::string& reader, int oldest_replica) {
  // A role looks first in the schema that has its name.
  constexpr absl::string_view kScript = R"sql(
    LOCK TABLE schema_migrations, revision_counters, environments;
    DO $$$$ DECLARE name text; BEGIN
      FOREACH name IN ARRAY '{revision_counters,environments,change_log,releases,config_values}'::text[] LOOP
        EXECUTE format('ALTER TABLE %I DROP COLUMN IF EXISTS later, ADD COLUMN later integer', name);
      END LOOP;
    END $$$$;
    CREATE SCHEMA IF NOT EXISTS $0;
    CREATE TABLE IF NOT EXISTS $0.schema_migrations AS TABLE schema_migrations;
    INSERT INTO $0.schema_migrations SELECT max(version) + 1, now(), $1 FROM $0.schema_migrations;
    GRANT USAGE ON SCHEMA $0 TO PUBLIC;
    GRANT SELECT ON $0.schema_migrations TO PUBLIC)sql";
  RestoreDatabase(url, absl::Substitute(kScript, reader, oldest_replica));
}

}  // namespace serin::test
