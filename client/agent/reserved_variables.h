#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/strings/string_view.h"

// A reserved variable tells a loader, shell or runtime what code to run, which files to write, or
// whom to trust. Whoever could set one could do more than configure the program.
namespace serin::agent {

// Fails, naming them, if any of `names` is reserved and not `allowed`.
absl::Status CheckNotReserved(std::vector<std::string> names,
                              const std::vector<std::string>& allowed);

// Fails if a NAME=VALUE line of `content` sets a reserved variable that is not `allowed`.
absl::Status CheckEnvFile(absl::string_view content, const std::vector<std::string>& allowed);

// Whether a file is named like `shop.env` or `env.list`, or is in a folder of such files: by the
// path that was given, or by the one that its links lead to.
bool IsEnvFile(const std::filesystem::path& given, const std::filesystem::path& resolved);

}  // namespace serin::agent
