#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

#include "client/cli/framework/invocation.h"
#include "common/model/id.h"

namespace serin::cli {

// The config service's address: --config, or else what the portal has for `env`.
absl::StatusOr<std::string> ConfigAddressOf(const Id& env, const Invocation& run);

// The config service's address, for a command that must start during a portal outage. Caches the
// portal's answer under `cache_directory`, and uses that when the same portal cannot be asked.
absl::StatusOr<std::string> ConfigAddressWithFallback(const Id& env,
                                                      const std::filesystem::path& cache_directory,
                                                      Invocation& run);

}  // namespace serin::cli
