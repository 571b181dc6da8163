#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>

#include "tests/support/program.h"

namespace serin::test {

// Lets Node find the packages that tests/run.sh installed for `folder`, such as "tests/compat".
inline RunOptions WithNodePackagesOf(const std::string& folder) {
  const auto modules = std::filesystem::path(SERIN_NODE_DIR) / folder / "node_modules";
  if (!std::filesystem::exists(modules)) {
    throw std::runtime_error(modules.native() + " is missing; tests/run.sh installs it");
  }
  return {
      .environment = {{"NODE_PATH", modules}, {"no_proxy", "*"}, {"no_grpc_proxy", "127.0.0.1"}}};
}

}  // namespace serin::test
