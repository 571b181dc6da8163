#pragma once

#include <functional>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

#include "client/cli/input/contexts.h"
#include "common/net/client/dial.h"

// Decides which portal a command calls, with which token, and whom it trusts over TLS.
namespace serin::cli {

// What the flags or the variables give. A field is empty if it was not given.
struct ConnectionSettings {
  std::string portal;
  std::string token;
  std::string context;
};

// Where a connection can come from, in order of precedence. `contexts` and `local_stack` are called
// only if the portal or the token is still missing.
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
// token goes only to the portal that it was stored for. If a context is named, neither the current
// context nor the local stack is tried.
absl::StatusOr<Connection> ChooseConnection(const ConnectionSources& sources);

// The TLS settings for a grpcs:// address, which trust the authorities in SERIN_TLS_CA_FILE, and a
// check that this file is usable.
dial::Tls ClientTls();
absl::Status CheckClientTls();

}  // namespace serin::cli
