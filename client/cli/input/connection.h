#pragma once

#include <functional>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "client/cli/input/contexts.h"
#include "common/model/address.h"

// Decides which portal a command calls, and with which token.
namespace serin::cli {

// Empty means not given.
struct ConnectionSettings {
  std::string portal;
  std::string token;
  std::string context;
};

// In order of precedence. The last two are asked only if those before leave something open.
struct ConnectionSources {
  ConnectionSettings flags;
  ConnectionSettings variables;
  std::function<absl::StatusOr<Contexts>()> contexts;
  std::function<std::optional<Login>()> local_stack;
};

struct Connection {
  std::string portal;
  std::string token;
  // Where each came from, such as "--portal" or `context "prod"`.
  std::string portal_source;
  std::string token_source;
};

// Takes the portal and the token each from the first source that has one, except that a stored
// token goes only to the portal that it was stored for. A context that was asked for by name is
// the last stored login tried.
absl::StatusOr<Connection> ChooseConnection(const ConnectionSources& sources);

}  // namespace serin::cli
