#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

#include "client/cpp/cache_file.h"
#include "serin/client/v1/discovery.pb.h"

namespace serin::sdk {

// The last answer to one registry query, on disk. docs/clients/sdk-registry.md gives the format.
class ListCache {
 public:
  // `options` come from CompleteRegistryOptions. Touches no file yet.
  ListCache(const Options& options, const client::v1::QueryRequest& query);

  absl::StatusOr<std::optional<client::v1::InstanceList>> Load() const;
  absl::Status Save(const client::v1::InstanceList& list) const;

  std::filesystem::path path() const { return folder_.PathOf(name_); }

 private:
  CacheFolder folder_;
  std::string name_;
  std::string spelling_;
};

}  // namespace serin::sdk
