#include "config-service/protocols/spring/placeholders.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

// NOLINTBEGIN(misc-no-recursion): bounded by `depth`.
namespace serin::config::spring {
namespace {

// An answer is made anew for each request, so a small release must not make a large one.
constexpr size_t kBytesPerInputByte = 4;
constexpr size_t kSpareBytes = size_t{256} * 1024;

// The first `wanted` that is not between braces.
size_t FindOutsideBraces(absl::string_view text, char wanted) {
  int open = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == wanted && open == 0) return i;
    if (text[i] == '{') ++open;
    if (text[i] == '}') --open;
  }
  return absl::string_view::npos;
}

}  // namespace

PlaceholderResolver::PlaceholderResolver(const std::vector<Setting>& settings, size_t file_bytes) {
  size_t input = file_bytes;
  for (const Setting& setting : settings) {
    values_[setting.key].written = setting.value;
    input += setting.key.size() + setting.value.size();
  }
  most_bytes_ = std::min((kBytesPerInputByte * input) + kSpareBytes, limits::kMessageBytes);
}

absl::Status PlaceholderResolver::Spend(size_t bytes) {
  bytes_ += bytes;
  if (bytes_ <= most_bytes_) return absl::OkStatus();
  return Error(reasons::kLimitExceeded,
               "too many bytes from placeholders: the limit for this answer is ", most_bytes_,
               "; use fewer, or ask with ?resolvePlaceholders=false");
}

absl::StatusOr<std::string> PlaceholderResolver::Expand(absl::string_view text, size_t depth) {
  RETURN_IF_ERROR(limits::CheckCount("levels of placeholders", depth, limits::kNestingDepth));
  // Each level of nesting reads its text again.
  if (depth > 0) RETURN_IF_ERROR(Spend(text.size()));
  std::string result;
  for (size_t start = text.find("${"); start != absl::string_view::npos; start = text.find("${")) {
    absl::string_view before = text.substr(0, start);
    const absl::string_view after = text.substr(start + 2);
    if (absl::ConsumeSuffix(&before, "\\")) {
      // Inside a JSON string the backslash is doubled.
      absl::StrAppend(&result, absl::StripSuffix(before, "\\"), "${");
      text = after;
      continue;
    }
    const size_t end = FindOutsideBraces(after, '}');
    if (end == absl::string_view::npos) break;
    ASSIGN_OR_RETURN(const std::string replacement, Replacement(after.substr(0, end), depth + 1));
    RETURN_IF_ERROR(Spend(replacement.size()));
    absl::StrAppend(&result, before, replacement);
    text = after.substr(end + 1);
  }
  absl::StrAppend(&result, text);
  return result;
}

absl::StatusOr<std::string> PlaceholderResolver::Replacement(absl::string_view inside,
                                                             size_t depth) {
  const size_t colon = FindOutsideBraces(inside, ':');
  ASSIGN_OR_RETURN(const std::string key, Expand(inside.substr(0, colon), depth));
  const auto found = values_.find(key);
  if (found == values_.end()) {
    if (colon == absl::string_view::npos) return absl::StrCat("${", inside, "}");
    return Expand(inside.substr(colon + 1), depth);
  }
  Value& value = found->second;
  if (value.resolved) return *value.resolved;
  if (std::exchange(value.is_begun, true)) {
    return Error(reasons::kInvalidField, "the value of ", Quote(key),
                 " refers to itself; change it, or ask with ?resolvePlaceholders=false");
  }
  ASSIGN_OR_RETURN(std::string resolved, Expand(value.written, depth));
  value.resolved = resolved;
  return resolved;
}

}  // namespace serin::config::spring
// NOLINTEND(misc-no-recursion)
