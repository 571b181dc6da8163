#include "common/net/tls/validated_copy.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <utility>

#include "absl/strings/str_cat.h"

#include "common/base/files.h"
#include "common/base/macros.h"

namespace serin::tls {

absl::Status ValidatedCopy::Replace(absl::string_view text) {
  ASSIGN_OR_RETURN(files::Descriptor next, files::MemoryFile(text));
  if (!file_.valid()) {
    file_ = std::move(next);
  } else if (dup3(next.get(), file_.get(), O_CLOEXEC) < 0) {
    return absl::ErrnoToStatus(errno, "cannot replace a file in memory");
  }
  return absl::OkStatus();
}

std::string ValidatedCopy::path() const {
  return file_.valid() ? absl::StrCat("/proc/self/fd/", file_.get()) : "";
}

}  // namespace serin::tls
