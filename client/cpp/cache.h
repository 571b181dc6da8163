#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

#include "client/cpp/cache_file.h"
#include "client/cpp/state.h"
#include "serin/sdk/options.h"

namespace serin::sdk {

struct CachedView {
  std::shared_ptr<const View> view;
  // The environment's revision when it was served.
  int64_t revision = 0;
  // Whether the file was encrypted, and whether it took the previous access key to open.
  bool encrypted = false;
  bool under_previous_key = false;
};

// The last good view of each namespace, on disk. docs/reference/sdk.md gives the format.
//
// Clients that could be served or could accept different views, such as a canary and its neighbour,
// get different directories. Processes that are the same client may share one.
class Cache {
 public:
  // `options` come from CompleteOptions. Touches no file yet.
  explicit Cache(const Options& options);

  // The view is null if there is no file or the cache is off. A file that does not say whether it
  // has secrets is taken to, if the client has an access key.
  absl::StatusOr<CachedView> Load(const std::string& name) const;
  // Only a view with secrets is encrypted, so that any other outlasts a rotation of keys.
  absl::Status Save(const std::string& name, const View& view, int64_t revision,
                    bool has_secrets) const;
  // Whether there was a file, and it is gone.
  bool Remove(const std::string& name) const;

  std::filesystem::path PathOf(const std::string& name) const;

 private:
  CacheFolder folder_;
  bool has_access_key_;
};

}  // namespace serin::sdk
