#include "client/agent/launch.h"

#include <unistd.h>

#include <cerrno>
#include <optional>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

#include "client/agent/agent.h"
#include "client/agent/reserved_variables.h"
#include "client/cpp/settings.h"
#include "common/base/error.h"
#include "common/base/files.h"
#include "common/base/macros.h"
#include "common/base/process/process.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin::agent {
namespace {

using Environment = std::map<std::string, std::string>;

// Linux's limit on NAME=VALUE, less the NUL that ends it.
constexpr size_t kVariableBytes = (128 * 1024) - 1;

std::string VariableName(const std::string& key, const Naming& naming) {
  if (!naming.upper) return naming.prefix + key;
  std::string name = naming.prefix;
  for (const char c : key) {
    if (c == ']') continue;
    const bool is_ascii = absl::ascii_isascii(c);
    name.push_back(absl::ascii_isalnum(c) || !is_ascii ? absl::ascii_toupper(c) : '_');
  }
  return name;
}

absl::StatusOr<Environment> LoadVariables(sdk::Options options, const Naming& naming) {
  // Its validator checks only that the keys can be variables.
  options.can_reject = false;
  options.validator = [&naming](const sdk::Snapshot& next) -> std::optional<std::string> {
    const absl::Status status = VariablesOf(next, naming).status();
    return status.ok() ? std::nullopt : std::optional(std::string(status.message()));
  };
  const sdk::Client client(options);
  RETURN_IF_ERROR(CheckLoaded(client, options));
  return VariablesOf(client.snapshot(), naming);
}

}  // namespace

absl::StatusOr<Environment> VariablesOf(const sdk::Snapshot& values, const Naming& naming) {
  Environment variables;
  std::map<std::string, std::string> key_of_name;
  std::vector<std::string> names;
  for (const std::string& key : values.Keys()) {
    const std::string name = VariableName(key, naming);
    std::string value = *values.GetString(key);
    const std::string entry = absl::StrCat(name, "=", value);
    if (name.empty() || absl::StrContains(name, '=') || absl::StrContains(entry, '\0')) {
      return Error(reasons::kInvalidField, "key ", Quote(key),
                   " cannot be a variable, which needs a name with no = in it, and has no NUL");
    }
    RETURN_IF_ERROR(limits::CheckLength("the variable " + Quote(name), entry, kVariableBytes));
    if (const auto [other, is_new] = key_of_name.try_emplace(name, key); !is_new) {
      return Error(reasons::kInvalidField, "keys ", Quote(other->second), " and ", Quote(key),
                   " would both be the variable ", Quote(name));
    }
    names.push_back(name);
    variables[name] = std::move(value);
  }
  RETURN_IF_ERROR(CheckNotReserved(std::move(names), naming.allowed));
  return variables;
}

absl::Status Launch(sdk::Options options, const Naming& naming,
                    std::vector<std::string> arguments) {
  ASSIGN_OR_RETURN(Environment variables, LoadVariables(std::move(options), naming));
  sdk::Variables inherited = sdk::ProcessVariables();
  for (const char* secret :
       {"SERIN_ACCESS_KEY", "SERIN_PREVIOUS_ACCESS_KEY", "SERIN_DATABASE_URL", "SERIN_TOKEN"}) {
    inherited.erase(secret);
  }
  variables.insert(inherited.begin(), inherited.end());
  std::vector<std::string> entries;
  entries.reserve(variables.size());
  for (const auto& [name, value] : variables) entries.push_back(absl::StrCat(name, "=", value));
  // It searches our own PATH, so a key cannot choose the program.
  execvpe(arguments.front().c_str(), NullTerminated(arguments).data(),
          NullTerminated(entries).data());
  return files::FileError(errno, "run", arguments.front());
}

}  // namespace serin::agent
