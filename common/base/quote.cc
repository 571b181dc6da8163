#include "common/base/quote.h"

#include <algorithm>
#include <iterator>

#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "utf8.h"

namespace serin {

std::string Shorten(absl::string_view text, size_t max_bytes) {
  const bool cut = text.size() > max_bytes;
  if (cut) {
    const auto continues_a_character = [](char byte) { return (byte & 0xC0) == 0x80; };
    while (max_bytes > 0 && continues_a_character(text[max_bytes])) --max_bytes;
    text = text.substr(0, max_bytes);
  }
  // utfcpp throws on a sequence that the end of the input cuts short, so the input ends in ASCII.
  const std::string padded = absl::StrCat(text, "...");
  std::string valid;
  utf8::replace_invalid(padded.begin(), padded.end(), std::back_inserter(valid));
  if (!cut) valid.resize(valid.size() - 3);
  return valid;
}

std::string Quote(absl::string_view text, size_t max_bytes) {
  return absl::StrCat("\"", absl::Utf8SafeCEscape(Shorten(text, max_bytes)), "\"");
}

std::string QuoteSome(const std::vector<std::string>& texts) {
  constexpr size_t kMostShown = 8;
  const size_t shown = std::min(texts.size(), kMostShown);
  std::string list;
  for (size_t i = 0; i < shown; ++i) absl::StrAppend(&list, i == 0 ? "" : ", ", Quote(texts[i]));
  if (shown < texts.size()) absl::StrAppend(&list, " and ", texts.size() - shown, " more");
  return list;
}

}  // namespace serin
