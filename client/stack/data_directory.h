#pragma once

#include <filesystem>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/base/descriptor.h"

namespace serin::stack {

// $XDG_DATA_HOME/serin, or ~/.local/share/serin.
absl::StatusOr<std::filesystem::path> DefaultDataDirectory();

std::filesystem::path EnvFileIn(const std::filesystem::path& directory);

// A generated secret, and the file that keeps it.
struct Secret {
  std::filesystem::path file;
  std::string text;
  // Whether it has only now been made.
  bool is_new = false;
};

// The directory that holds all of one stack's state, locked for as long as this object lives.
class DataDirectory {
 public:
  // Creates it if need be. Refuses one that is in use, that other users could tamper with, or in
  // which a file of the user's would be overwritten. The env file is removed now and on
  // destruction.
  static absl::StatusOr<DataDirectory> Open(const std::filesystem::path& path);

  DataDirectory(DataDirectory&&) = default;
  ~DataDirectory();

  // All of these are absolute.
  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path logs() const;
  std::filesystem::path database() const;
  // Where the database is made, before it is moved into place.
  std::filesystem::path unfinished_database() const;

  // The secret of this name: `prefix` and 64 hex digits, made on first use and then kept.
  absl::StatusOr<Secret> LoadOrCreateSecret(absl::string_view name,
                                            absl::string_view prefix = "") const;

 private:
  DataDirectory(std::filesystem::path path, files::Descriptor lock)
      : path_(std::move(path)), lock_(std::move(lock)) {}

  std::filesystem::path path_;
  files::Descriptor lock_;
};

}  // namespace serin::stack
