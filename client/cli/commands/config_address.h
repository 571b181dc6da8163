#pragma once

#include <filesystem>
#include <string>

#include "absl/status/statusor.h"

#include "client/cli/framework/invocation.h"
#include "common/model/id.h"

namespace serin::cli {

// --config, or else the address that the portal has for `env`.
absl::StatusOr<std::string> ConfigAddressOf(const Id& env, const Invocation& run);

// The same for a command that must start during an outage. It keeps the portal's answer under
// `cache_directory`, and uses that when the same portal cannot be asked.
absl::StatusOr<std::string> ConfigAddressWithFallback(const Id& env,
                                                      const std::filesystem::path& cache_directory,
                                                      Invocation& run);

}  // namespace serin::cli
