#pragma once

#include <map>
#include <string>
#include <vector>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"

#include "tests/support/sql.h"

// Questions about the whole database, which cover a new table without being told of it.
namespace serin::test {

inline std::vector<std::string> AllTables(Sql& sql) {
  std::vector<std::string> tables;
  for (const auto& row : sql.Run("SELECT tablename FROM pg_tables WHERE schemaname = 'public'")) {
    tables.push_back(row[0]);
  }
  return tables;
}

// For each table, text that changes with any committed insert, update or delete. Leaves out
// those that change whenever a config replica reports, or an admin replica renews a lease.
inline std::map<std::string, std::string> TableVersions(Sql sql) {
  std::map<std::string, std::string> versions;
  for (const std::string& table : AllTables(sql)) {
    if (table == "client_sessions" || table == "config_replicas" || table == "rollout_leases" ||
        table == "registry_owners") {
      continue;
    }
    versions[table] =
        sql.Value("SELECT concat(count(*), '/', sum(xmin::text::bigint)) FROM " + table);
  }
  return versions;
}

// The tables that have `word` in a column of any type. It must need no escaping in SQL.
inline std::vector<std::string> TablesHolding(Sql sql, const std::string& word) {
  std::vector<std::string> holders;
  for (const std::string& table : AllTables(sql)) {
    const std::string query =
        absl::StrCat("SELECT FROM ", table, " t WHERE t::text LIKE '%", word,
                     "%' OR t::text LIKE '%", absl::BytesToHexString(word), "%' LIMIT 1");
    if (!sql.Run(query).empty()) holders.push_back(table);
  }
  return holders;
}

}  // namespace serin::test
