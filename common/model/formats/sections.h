#pragma once

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/formats/flatten.h"
#include "common/model/formats/properties.h"

// Properties with sections for Spring's profiles, which `#---` lines divide. As keys, a section is
// `%prod`, whose value is `#--- 1` for the first, and its own keys with `%prod.` before them.
namespace serin {

// ParseProperties, for a file that may have such sections.
absl::StatusOr<ParsedProperties> ParseSections(absl::string_view text);
// WriteProperties, which puts such keys back into their sections.
std::string WriteSections(const Properties& properties);

// The key that opens the section of `condition`.
std::string SectionKey(absl::string_view condition);

// That key's value. A bare number would make a section of an ordinary key such as `%cpu=80`.
std::string SectionValue(int64_t number);
// The section's number, if the key is one that opens a section.
std::optional<int> SectionNumber(absl::string_view key, absl::string_view value);

// The keys outside the sections, with those of each section that counts laid over them.
Flattened FlattenSections(const FlatKeys& keys, const Profiles& active);

}  // namespace serin
