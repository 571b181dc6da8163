#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "absl/container/flat_hash_map.h"
#include "absl/status/statusor.h"

#include "common/net/http/message.h"

namespace serin::portal {

// The console's files. They are read once, so no path in a request ever reaches the file system.
class Pages {
 public:
  // A missing directory gives a console that says so.
  static absl::StatusOr<Pages> Load(const std::filesystem::path& directory);

  // `path` is within the console. Every path but an asset's gets the single page, whose script does
  // the routing.
  http::Response Answer(absl::string_view path) const;

 private:
  absl::flat_hash_map<std::string, std::shared_ptr<const std::string>> files_;
};

}  // namespace serin::portal
