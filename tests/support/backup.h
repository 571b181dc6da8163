#pragma once

#include <string>

#include "tests/support/program.h"

namespace serin::test {

// A script that replaces all in the database with what it has now. It can be run in parts.
std::string DumpDatabase(const std::string& url);
// `options` are psql's.
void RestoreDatabase(const std::string& url, const std::string& dump,
                     const Arguments& options = {"--single-transaction"});

// Takes the database to a later schema as a migration does: under locks on all the tables, it adds
// a column to each of them. Only the role `reader` sees the new version, since no later admin
// service is at hand. Replicas whose own schema is below `oldest_replica` cannot follow it.
void MigrateAhead(const std::string& url, const std::string& reader, int oldest_replica = 0);

}  // namespace serin::test
