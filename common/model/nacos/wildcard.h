#pragma once

#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "absl/strings/string_view.h"
#include "absl/strings/strip.h"

namespace serin::nacos {

// Each `*` in `pattern` stands for any text, and every other character for itself.
inline bool MatchesWildcard(absl::string_view pattern, absl::string_view text) {
  const size_t first = pattern.find('*');
  if (first == absl::string_view::npos) return pattern == text;
  const size_t last = pattern.rfind('*');
  if (!absl::ConsumePrefix(&text, pattern.substr(0, first)) ||
      !absl::ConsumeSuffix(&text, pattern.substr(last + 1))) {
    return false;
  }
  for (const absl::string_view part : absl::StrSplit(pattern.substr(first, last - first), '*')) {
    const size_t found = text.find(part);
    if (found == absl::string_view::npos) return false;
    text.remove_prefix(found + part.size());
  }
  return true;
}

}  // namespace serin::nacos
