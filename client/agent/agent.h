#pragma once

#include <functional>
#include <string>
#include <vector>

#include "absl/status/status.h"

#include "client/agent/managed_file.h"
#include "serin/sdk/client.h"

namespace serin::agent {

struct AgentOptions {
  // The SDK's options, with one namespace and a logger. The agent sets the validator.
  sdk::Options client;
  // Whether to stop after the first load, and fail unless that was applied.
  bool once = false;
  bool is_env_file = false;
  // Whether to write every profile's section, for a program that chooses among them itself.
  bool all_profiles = false;
  // The reserved variables that an environment file may set.
  std::vector<std::string> allowed;
  // Called each time the file is found or made equal to a view. Calls never overlap.
  std::function<void(const sdk::NamespaceStatus& view, bool changed)> on_applied;
};

// Keeps `file` equal to the namespace until SIGINT or SIGTERM, which let a replacement finish.
// Fails at once if the config service refuses its settings, as one of another environment does.
absl::Status SyncFile(const ManagedFile& file, const AgentOptions& settings);

// For a command that loads one namespace once, and so never catches up. Fails if the client has no
// values, or was refused: its cache is for outages.
absl::Status CheckLoaded(const sdk::Client& client, const sdk::Options& options);

}  // namespace serin::agent
