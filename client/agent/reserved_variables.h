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

// The same for the NAME=VALUE lines of `content`, if `file` is named like `.env`, `shop.env` or
// `.env.local`, or is in /etc/default or /etc/sysconfig.
absl::Status CheckEnvFile(const std::filesystem::path& file, absl::string_view content,
                          const std::vector<std::string>& allowed);

}  // namespace serin::agent
