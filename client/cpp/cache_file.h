#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "serin/sdk/options.h"

namespace serin::sdk {

// 64-bit FNV-1a, in hexadecimal. Unlike the libraries' hashes, it is the same in every build.
std::string Fingerprint(absl::string_view bytes);

// The same text whatever their order, for a part of a cache's identity.
std::string SortedLines(const std::vector<std::string>& texts);
// What tells one environment's caches from another's.
std::string EnvironmentIdentity(const Options& options);

// A folder under the cache directory, whose files have a version and a checksum.
// docs/reference/sdk.md gives the format. Processes may share one.
class CacheFolder {
 public:
  struct Contents {
    std::string body;
    bool encrypted = false;
    // Whether it took the previous access key to open.
    bool under_previous_key = false;
  };

  // `options` have been completed (settings.h). Touches no file yet.
  CacheFolder(const Options& options, const std::string& name);

  // Nothing if there is no such file or the cache is off. A file that is damaged, of an unknown
  // version, encrypted under another key, or open to another user's changes is an error.
  absl::StatusOr<std::optional<Contents>> Read(const std::string& name) const;
  // Replaces the file in one durable step.
  absl::Status Write(const std::string& name, absl::string_view body) const;
  // Replaces the file in one durable step, encrypted under the access key.
  absl::Status WriteEncrypted(const std::string& name, absl::string_view body) const;
  // Whether there was such a file, and it is gone. This works on a full disk.
  bool Remove(const std::string& name) const;

  std::filesystem::path PathOf(const std::string& name) const;

  static absl::Status Damaged() { return absl::DataLossError("it is damaged"); }

 private:
  absl::StatusOr<Contents> Decrypt(const std::string& name, absl::string_view sealed) const;
  absl::Status Replace(const std::string& name, absl::string_view version,
                       absl::string_view stored) const;

  bool enabled_;
  std::string access_key_;
  std::string previous_access_key_;
  // Empty if the user has no place for it.
  std::filesystem::path directory_;
};

}  // namespace serin::sdk
