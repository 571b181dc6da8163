#pragma once

#include <sys/types.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "absl/status/statusor.h"

#include "client/agent/hook.h"
#include "common/base/descriptor.h"

namespace serin::agent {

// A file that another program reads, and that only ever holds whole, checked content. Its helper
// files sit beside it, so that relative includes resolve and a rename is atomic, and start with a
// dot, so that `include *.conf` passes them over. Not thread-safe.
class ManagedFile {
 public:
  // Follows links, takes the file for this process alone, and undoes a replacement that a crash
  // interrupted. The file need not exist, but its directory must.
  static absl::StatusOr<ManagedFile> Open(const std::filesystem::path& path, Hook check,
                                          Hook reload);

  const std::filesystem::path& path() const { return path_; }

  // False for a first file that is still to be reloaded.
  bool Holds(const std::string& content) const;

  bool IsWorldReadable() const;
  // A mount point cannot be replaced, so it is written in place.
  bool is_mount_point() const { return is_mount_point_; }

  struct Applied {
    std::string content;
    int64_t revision = 0;
  };

  // Notes what has come from `origin` and is in use. Recall gives it back in a later run, if the
  // file still holds it.
  void Remember(const std::string& origin, const Applied& applied) const;
  std::optional<Applied> Recall(const std::string& origin) const;

  // Checks `content`, puts it in place with the old file's mode and owner, and reloads. If that
  // fails, the old file stays or is put back and reloaded. A first file stays once it is checked.
  // It follows the umask, unless it `has_secrets`: then only its owner can read it. Only a failure
  // that IsRejection is the fault of `content`. Gives up if `is_superseded` is true after the
  // check.
  absl::Status Replace(const std::string& content, bool has_secrets = false,
                       const std::function<bool()>& is_superseded = nullptr) const;

 private:
  ManagedFile() = default;

  std::filesystem::path Beside(const char* role) const;
  absl::Status Prepare(const std::filesystem::path& fresh, const std::string& content,
                       mode_t new_mode) const;
  absl::Status Swap(const std::filesystem::path& fresh) const;
  absl::Status KeepOld() const;
  absl::Status PutInPlace(const std::filesystem::path& source) const;

  std::filesystem::path path_;
  Hook check_;
  Hook reload_;
  // For a file that does not exist yet.
  mode_t new_mode_ = 0;
  bool is_mount_point_ = false;
  files::Descriptor lock_;
};

}  // namespace serin::agent
