#include "client/cli/input/read_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>

#include "common/base/descriptor.h"
#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/formats/text.h"
#include "common/model/limits.h"

namespace serin::cli {

absl::StatusOr<std::string> ReadFile(const std::string& path, size_t max_bytes) {
  const files::Descriptor file(path == "-" ? dup(STDIN_FILENO) : open(path.c_str(), O_RDONLY));
  if (!file.valid()) return absl::ErrnoToStatus(errno, "cannot open it");

  std::string bytes;
  std::array<char, 65'536> buffer{};
  while (bytes.size() <= max_bytes) {
    const ssize_t count = read(file.get(), buffer.data(), buffer.size());
    if (count == 0) return bytes;
    if (count > 0) {
      bytes.append(buffer.data(), static_cast<size_t>(count));
    } else if (errno != EINTR) {
      return absl::ErrnoToStatus(errno, "cannot read it");
    }
  }
  return Error(reasons::kLimitExceeded, "it is over the limit of ", max_bytes, " bytes");
}

absl::StatusOr<std::string> ReadTextFile(const std::string& path, const std::string& encoding) {
  absl::StatusOr<std::string> text = ReadFile(path, limits::kNamespaceBytes);
  if (text.ok()) text = DecodeText(*text, encoding);
  if (!text.ok()) return Prefixed(FileTitle(path), text.status());
  return text;
}

std::string FileTitle(const std::string& path) {
  return path == "-" ? "standard input" : Quote(path, 400);
}

}  // namespace serin::cli
