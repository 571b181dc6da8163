#pragma once

#include <map>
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

// A section for a cloud platform counts as one for a profile with this prefix: `cloud:kubernetes`.
inline constexpr absl::string_view kPlatformPrefix = "cloud:";

// Keys and values, as a file has them.
using ConditionKeys = std::vector<std::pair<std::string, std::string>>;

// The condition that these keys give a section, and the keys that give it a condition.
std::string ConditionFrom(const ConditionKeys& keys);
ConditionKeys KeysOfCondition(absl::string_view condition);

// `active`, with what `spring.profiles.group` and `spring.profiles.include` in the flat keys `base`
// add to it. A reader that names no profile gains none.
Profiles WithGroups(const std::map<std::string, std::string>& base, Profiles active);

// Whether any of them is a profile, and not a platform.
bool NamesAProfile(const Profiles& active);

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
