#pragma once

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "serin/sdk/options.h"

namespace serin::agent {

// How a key becomes a variable's name.
struct Naming {
  std::string prefix;
  // db.pool-size becomes DB_POOL_SIZE, and hosts[0] HOSTS_0.
  bool upper = false;
  // The reserved variables that a key may set all the same, by their final names.
  std::vector<std::string> allowed;
};

// Fails for a key or value that a variable cannot hold, for two keys with one name, and for a
// reserved name that is not allowed.
absl::StatusOr<std::map<std::string, std::string>> VariablesOf(const sdk::Snapshot& values,
                                                               const Naming& naming);

// Loads the namespace once, and replaces this process with `arguments`, with the keys laid over its
// environment and Serin's secrets taken out. So signals and the exit status are the program's own.
// Returns only on failure.
absl::Status Launch(sdk::Options options, const Naming& naming, std::vector<std::string> arguments);

}  // namespace serin::agent
