#pragma once

#include <filesystem>

#include "absl/status/status.h"

namespace serin::stack {

struct UpOptions {
  // Empty for the default directory, where other commands find the stack by themselves.
  std::filesystem::path data;
  // Added to every port.
  int port_offset = 0;
  // The Kubernetes clusters that apps can be bound to. Empty for none.
  std::filesystem::path kubeconfig;
  // Play a gray release on a throw-away stack, which has its own directory and ports, and return.
  bool demo = false;
  // Print results as JSON, one object a line.
  bool json = false;
};

// `serin up`: runs a private PostgreSQL and the services on loopback, restarting any that dies,
// until SIGINT, SIGTERM or SIGHUP. Takes over those signals, and leaves no process behind.
absl::Status Up(const UpOptions& options);

}  // namespace serin::stack
