#pragma once

#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/string_view.h"

#include "common/model/formats/tree.h"

// Spring's profiles. A section of a file has a condition, such as `prod` or `dev,test`, and counts
// only for a reader whose active profiles meet it. Its keys are addressed as `%prod.db.host`.
namespace serin {

using Profiles = std::vector<std::string>;

inline constexpr absl::string_view kProfileKey = "spring.config.activate.on-profile";

// Whether the key is one that gives a section its condition.
bool IsProfileKey(absl::string_view key);

// A condition as keys spell it: without white space.
std::string NormalCondition(absl::string_view condition);
// That of a YAML document. Empty for one that always counts.
std::string ConditionOf(const Tree& document);

// Names with `!`, `&`, `|`, commas and parentheses. With no profile active, `default` is.
bool IsMet(absl::string_view condition, const Profiles& active);
std::set<std::string> ProfilesIn(absl::string_view condition);

// `%condition.key`, or `key` for an empty condition.
std::string InProfile(absl::string_view condition, absl::string_view key);
// The condition and the key that InProfile joined.
std::pair<absl::string_view, absl::string_view> SplitProfile(absl::string_view name);

}  // namespace serin
