#pragma once

#include <string>

#include "absl/strings/string_view.h"

#include "common/model/content.h"
#include "common/model/format.h"

namespace serin::nacos {

// The one text that Nacos's clients get for these entries. Clients hash it, so every replica and
// every release of Serin must make the same bytes. Nacos has no blank configs, so an empty text
// stands for a missing one.
std::string TextOf(Format format, const EntryRefs& entries);

// Whether properties have a backslash that begins no escape, as in `\d+`. Java drops it, and so
// would TextOf, but other readers keep it.
bool HasStrayBackslash(absl::string_view text);

// In lower-case hex. Empty for a missing config.
std::string Md5Of(absl::string_view text);

}  // namespace serin::nacos
