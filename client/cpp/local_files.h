#pragma once

#include <filesystem>
#include <vector>

#include "absl/status/statusor.h"

#include "client/cpp/log.h"
#include "client/cpp/state.h"
#include "serin/sdk/options.h"

// Files that people write. Errors name the file.
namespace serin::sdk {

absl::StatusOr<KeyValues> ReadPropertiesFile(const std::filesystem::path& path);

// The namespaces from `options.local_directory`: application.properties, db.yaml and so on. One
// with no file is left empty, with a warning.
absl::StatusOr<std::vector<Layer>> ReadLocalLayers(const Options& options, const Log& log);

}  // namespace serin::sdk
