#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

// DIR/env: the shell script by which `serin up` tells people and other commands where it is.
namespace serin::stack {

struct Connection {
  // The portal's gRPC address, as host:port.
  std::string portal;
  std::string token;
};

// The stack that `serin up` runs in the default directory, if it has written its file.
std::optional<Connection> FindDefaultStack();

using Variables = std::map<std::string, std::string>;

// The file appears whole or not at all, and only its owner can read it.
absl::Status WriteEnvFile(const std::filesystem::path& file, const Variables& variables);

// Reads what WriteEnvFile wrote, and skips any other line.
absl::StatusOr<Variables> ReadEnvFile(const std::filesystem::path& file);

}  // namespace serin::stack
