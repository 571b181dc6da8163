#include "common/model/limits.h"

#include <string>

#include "common/base/error.h"
#include "common/base/quote.h"

namespace serin::limits {
namespace {

std::string WithCommas(size_t number) {
  std::string digits = std::to_string(number);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, ",");
  return digits;
}

}  // namespace

absl::Status CheckKeySize(absl::string_view key) {
  if (key.size() <= kKeyBytes) return absl::OkStatus();
  return CheckLength(absl::StrCat("key ", Quote(key, 40)), key, kKeyBytes);
}

absl::Status CheckNamespaceSize(size_t keys, size_t bytes) {
  if (keys > kNamespaceKeys) {
    return Error(reasons::kLimitExceeded, "too many keys: the limit is ",
                 WithCommas(kNamespaceKeys), " keys a namespace; split it into several");
  }
  if (bytes > kNamespaceBytes) {
    return Error(reasons::kLimitExceeded, "too large: the limit is ", kNamespaceBytes / kMiB,
                 " MiB (", WithCommas(kNamespaceBytes),
                 " bytes) a namespace; split it into several");
  }
  return absl::OkStatus();
}

absl::Status CheckCount(absl::string_view what, size_t count, size_t limit) {
  if (count <= limit) return absl::OkStatus();
  return Error(reasons::kLimitExceeded, "too many ", what, ": ", WithCommas(count),
               ", and the limit is ", WithCommas(limit));
}

absl::Status CheckLength(absl::string_view what, absl::string_view text, size_t limit) {
  if (text.size() <= limit) return absl::OkStatus();
  return Error(reasons::kLimitExceeded, what, " is ", WithCommas(text.size()),
               " bytes long, and the limit is ", WithCommas(limit), " bytes");
}

}  // namespace serin::limits
