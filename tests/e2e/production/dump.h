#pragma once

#include <string>

#include "absl/strings/escaping.h"

#include "tests/support/program.h"

namespace serin::test {

inline std::string DumpOf(const std::string& database_url) {
  return MustRun({PostgresProgram("pg_dump"), database_url});
}

// As it is, or as PostgreSQL writes bytes.
inline bool Shows(const std::string& dump, const std::string& text) {
  return dump.find(text) != std::string::npos ||
         dump.find(absl::BytesToHexString(text)) != std::string::npos;
}

}  // namespace serin::test
