#include "common/model/files/splices.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

#include "common/model/formats/lines.h"

namespace serin {

std::optional<std::string> Spliced(absl::string_view text, std::vector<Splice> splices) {
  std::ranges::stable_sort(splices, {}, [](const Splice& splice) {
    return std::pair(splice.span.begin, splice.span.end);
  });
  std::string result;
  size_t copied = 0;
  for (const Splice& splice : splices) {
    if (splice.span.begin < copied) return std::nullopt;
    absl::StrAppend(&result, text.substr(copied, splice.span.begin - copied), splice.text);
    copied = splice.span.end;
  }
  absl::StrAppend(&result, text.substr(copied));
  return result;
}

absl::string_view LineEndOf(absl::string_view text) {
  Lines lines(text);
  return lines.Next() && !lines.ending().empty() ? lines.ending() : "\n";
}

}  // namespace serin
