#include "common/model/nacos/text.h"

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"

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

std::string Md5Of(absl::string_view text) {
  return text.empty() ? "" : absl::BytesToHexString(crypto::Md5(text));
}

}  // namespace serin::nacos
