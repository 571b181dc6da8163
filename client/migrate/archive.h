#pragma once

#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

struct zip;

namespace serin::cli {

// A zip file, which is read one entry at a time and never unpacked to the disk.
class Archive {
 public:
  // LIMIT_EXCEEDED if it has too many entries, or says that they are too large. `if_no_zip`
  // ends the error for a file that is no zip file.
  static absl::StatusOr<Archive> Open(const std::string& path, absl::string_view if_no_zip = "");

  size_t size() const;
  // An entry's name as it is stored, which need not be UTF-8.
  std::string NameOf(size_t entry) const;
  // Its folders and its file's name, with either kind of slash between them.
  std::vector<std::string> PathOf(size_t entry) const;
  // Whether it is a folder, or a file that macOS or Windows adds to what is packed.
  bool IsJunk(size_t entry) const;
  // An entry's content. DATA_LOSS unless it has the size and the checksum that the archive says.
  absl::StatusOr<std::string> Read(size_t entry) const;

 private:
  explicit Archive(zip* file);

  size_t SizeOf(size_t entry) const;

  std::unique_ptr<zip, void (*)(zip*)> file_;
};

}  // namespace serin::cli
