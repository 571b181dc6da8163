#include "common/model/nacos/text.h"

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"

#include "common/base/crypto.h"
#include "common/model/formats/sections.h"

namespace serin::nacos {

std::string TextOf(Format format, const EntryRefs& entries) {
  if (format != Format::kProperties) {
    const Entry* file = EntryIndex(entries).Find(kContentKey);
    const std::string text = file == nullptr ? "" : file->value.value_or("");
    return absl::StripAsciiWhitespace(text).empty() ? "" : text;
  }
  Properties properties;
  for (const Entry* entry : entries) {
    if (entry->value) properties.entries.push_back({entry->key, *entry->value});
  }
  return WriteSections(properties);
}

bool HasStrayBackslash(absl::string_view text) {
  bool is_continued = false;
  for (absl::string_view line : absl::StrSplit(text, absl::ByAnyChar("\r\n"), absl::SkipEmpty())) {
    line = absl::StripLeadingAsciiWhitespace(line);
    const bool is_comment = absl::StartsWith(line, "#") || absl::StartsWith(line, "!");
    if (!std::exchange(is_continued, false) && is_comment) continue;
    for (size_t at = line.find('\\'); at != absl::string_view::npos; at = line.find('\\', at + 2)) {
      is_continued = at + 1 == line.size();
      if (!is_continued && !absl::StrContains("tnfru\\=:#! ", line[at + 1])) return true;
    }
  }
  return false;
}

std::string Md5Of(absl::string_view text) {
  return text.empty() ? "" : absl::BytesToHexString(crypto::Md5(text));
}

}  // namespace serin::nacos
