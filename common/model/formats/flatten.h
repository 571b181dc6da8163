#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/format.h"
#include "common/model/formats/profiles.h"

namespace serin {

using FlatKeys = std::map<std::string, std::string>;

struct Flattened {
  FlatKeys keys;
  // The conditions of the profiles' sections that did not count.
  std::set<std::string> left_out;
};

inline constexpr size_t kMostFlatKeys = 250'000;

// The scalars of a YAML or JSON text under keys such as `a.b[0].c`. Other formats have none.
//
// Scalars keep their spelling, so 1.10 and 007 stay as they are. Null and an empty collection are
// the empty string. Aliases and `<<` merges are expanded. A later YAML document overrides an
// earlier one key by key, and replaces a list whole. One with a profile's condition counts only
// if `active` meets it.
//
// Fails as CheckSyntax does, on a YAML key that is a collection, and with LIMIT_EXCEEDED for a key
// that is too long or a result that is too large.
absl::StatusOr<Flattened> Flatten(Format format, absl::string_view text,
                                  const Profiles& active = {});

// WithGroups, for those of the YAML documents that always count.
Profiles WithGroupsIn(const std::vector<Tree::Ref>& documents, Profiles active);

// Fails as Flatten does for these documents, whichever profiles are active.
absl::Status CheckCanBeFlattened(const std::vector<Tree::Ref>& documents);

}  // namespace serin
