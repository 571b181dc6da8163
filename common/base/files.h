#pragma once

#include <filesystem>
#include <string>
#include <utility>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/base/descriptor.h"

namespace serin::files {

std::string QuotePath(const std::filesystem::path& path);

// `cannot ACTION "PATH": ` and what the error number means.
absl::Status FileError(int error, absl::string_view action, const std::filesystem::path& path);

// Whether anything has this name, even a dangling link.
bool Exists(const std::filesystem::path& path);

// Where the running program is.
absl::StatusOr<std::filesystem::path> ProgramDirectory();

// `flags` are open(2)'s. A file that it creates is private, and no child inherits the descriptor.
absl::StatusOr<Descriptor> OpenFile(const std::filesystem::path& path, int flags);

// A file with no name, which holds `content` and is positioned at its start.
absl::StatusOr<Descriptor> MemoryFile(absl::string_view content = "");

// All of an open file, without moving its position.
absl::StatusOr<std::string> ReadFile(const Descriptor& file);
absl::StatusOr<std::string> ReadFile(const std::filesystem::path& path);

// Replaces the file in one durable step. Only its owner can read it.
absl::Status WritePrivateFile(const std::filesystem::path& path, absl::string_view content);

// For a file that cannot be replaced, such as a mount point. A reader may see it half written.
absl::Status OverwriteFile(const std::filesystem::path& path, absl::string_view content);

// Adds to the end of a file, which is private if it is new. A failure leaves it as it was.
absl::Status AppendDurably(const std::filesystem::path& path, absl::string_view content);

// Renames within one directory, so that the new name survives a power cut.
absl::Status RenameDurably(const std::filesystem::path& from, const std::filesystem::path& to);

// Makes a directory that only its owner can enter, unless it exists.
absl::Status MakePrivateDirectory(const std::filesystem::path& path);
// Makes a private directory and each missing one above it.
absl::Status MakePrivateDirectories(const std::filesystem::path& path);

// A new private directory, which is removed with all that it holds on destruction.
class TemporaryDirectory {
 public:
  static absl::StatusOr<TemporaryDirectory> Make(absl::string_view prefix);

  TemporaryDirectory(TemporaryDirectory&& other) noexcept : path_(std::exchange(other.path_, {})) {}
  ~TemporaryDirectory();

  const std::filesystem::path& path() const { return path_; }

 private:
  explicit TemporaryDirectory(std::filesystem::path path) : path_(std::move(path)) {}

  std::filesystem::path path_;
};

}  // namespace serin::files
