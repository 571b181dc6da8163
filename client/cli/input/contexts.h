#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>

#include "absl/status/statusor.h"

// The logins that `serin login` keeps.
namespace serin::cli {

struct Login {
  std::string portal;
  std::string token;
};

struct Contexts {
  // NOT_FOUND, listing the known names, if there is no such context.
  absl::StatusOr<Login> Find(const std::string& name) const;

  // Empty if no context is in use.
  std::string current;
  std::map<std::string, Login> logins;
};

// serin/contexts.json under $XDG_CONFIG_HOME or ~/.config. Empty if neither is known.
std::filesystem::path ContextsFile();

// A missing file holds no contexts.
absl::StatusOr<Contexts> LoadContexts(const std::filesystem::path& file);

// Applies `change` and replaces the file in one step, readable only by its owner. Concurrent
// updates take turns. On any error, a damaged file included, the file stays as it was.
absl::Status UpdateContexts(const std::filesystem::path& file,
                            const std::function<absl::Status(Contexts&)>& change);

}  // namespace serin::cli
