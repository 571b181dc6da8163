#include "common/model/formats/profiles.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

#include "common/model/limits.h"

namespace serin {
namespace {

constexpr absl::string_view kOperators = "!&|,()";
constexpr absl::string_view kPlatformKey = "spring.config.activate.on-cloud-platform";

bool IsPlatformKey(absl::string_view key) {
  return key == kPlatformKey || key == "spring.config.activate.onCloudPlatform";
}

bool HasAlternatives(absl::string_view profiles) {
  return profiles.find_first_of(",|") != absl::string_view::npos;
}

// The names under `key`, which has them with commas or as a list.
std::vector<std::string> NamesAt(const std::map<std::string, std::string>& keys,
                                 const std::string& key) {
  std::string names = keys.contains(key) ? keys.at(key) : "";
  for (auto item = keys.lower_bound(key + "[");
       item != keys.end() && item->first.starts_with(key + "["); ++item) {
    absl::StrAppend(&names, ",", item->second);
  }
  return absl::StrSplit(NormalCondition(names), ',', absl::SkipEmpty());
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the profile key is long.
void FindConditions(const Tree& mapping, const std::string& path, ConditionKeys& found) {
  for (const auto& [name, value] : mapping.members) {
    if (path.empty() && !absl::StartsWith(name, "spring")) continue;
    const std::string key = path + name;
    if (value->kind == Tree::Kind::kMapping) {
      if (absl::StartsWith(kProfileKey, key + ".")) FindConditions(*value, key + ".", found);
    } else if (IsProfileKey(key)) {
      if (!value->scalar.empty()) found.emplace_back(key, value->scalar);
      for (const Tree::Ref& item : value->items) found.emplace_back(key, item->scalar);
    }
  }
}

// NOLINTBEGIN(misc-no-recursion): bounded by `depth_`.
class ConditionReader {
 public:
  ConditionReader(absl::string_view condition, const Profiles& active)
      : rest_(condition), active_(active) {}

  bool Any() {
    bool met = All();
    while (absl::ConsumePrefix(&rest_, "|") || absl::ConsumePrefix(&rest_, ",")) met |= All();
    return met;
  }

 private:
  bool All() {
    bool met = One();
    while (absl::ConsumePrefix(&rest_, "&")) met &= One();
    return met;
  }

  bool One() {
    bool negated = false;
    while (absl::ConsumePrefix(&rest_, "!")) negated = !negated;
    if (depth_ < limits::kNestingDepth && absl::ConsumePrefix(&rest_, "(")) {
      ++depth_;
      const bool met = Any();
      --depth_;
      absl::ConsumePrefix(&rest_, ")");
      return met != negated;
    }
    const absl::string_view name = rest_.substr(0, rest_.find_first_of(kOperators));
    rest_.remove_prefix(name.size());
    return (std::ranges::count(active_, name) > 0 ||
            (name == "default" && !NamesAProfile(active_))) != negated;
  }

  absl::string_view rest_;
  const Profiles& active_;
  size_t depth_ = 0;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

bool IsProfileKey(absl::string_view key) {
  return key == kProfileKey || key == "spring.config.activate.onProfile" ||
         key == "spring.profiles" || IsPlatformKey(key);
}

std::string NormalCondition(absl::string_view condition) {
  std::string normal(condition);
  std::erase_if(normal, absl::ascii_isspace);
  return normal;
}

std::string ConditionOf(const Tree& document) {
  ConditionKeys found;
  FindConditions(document, "", found);
  return ConditionFrom(found);
}

std::string ConditionFrom(const ConditionKeys& keys) {
  std::vector<std::string> alternatives;
  std::string platform;
  for (const auto& [key, value] : keys) {
    if (IsPlatformKey(key)) {
      platform = absl::AsciiStrToLower(NormalCondition(value));
    } else {
      alternatives.push_back(value);
    }
  }
  std::string profiles = NormalCondition(absl::StrJoin(alternatives, ","));
  if (platform.empty()) return profiles;
  if (HasAlternatives(profiles)) profiles = "(" + profiles + ")";
  return absl::StrCat(profiles, profiles.empty() ? "" : "&", kPlatformPrefix, platform);
}

ConditionKeys KeysOfCondition(absl::string_view condition) {
  const size_t at = condition.rfind(kPlatformPrefix);
  ConditionKeys as_profiles{{std::string(kProfileKey), std::string(condition)}};
  if (at == absl::string_view::npos) return as_profiles;
  absl::string_view profiles = absl::StripSuffix(condition.substr(0, at), "&");
  if (HasAlternatives(profiles))
    profiles = absl::StripSuffix(absl::StripPrefix(profiles, "("), ")");
  ConditionKeys keys;
  if (!profiles.empty()) keys.emplace_back(kProfileKey, profiles);
  keys.emplace_back(kPlatformKey, condition.substr(at + kPlatformPrefix.size()));
  return ConditionFrom(keys) == condition ? keys : as_profiles;
}

Profiles WithGroups(const std::map<std::string, std::string>& base, Profiles active) {
  if (!NamesAProfile(active)) return active;
  std::set<std::string> known(active.begin(), active.end());
  const auto add = [&](const std::string& key) {
    for (const std::string& name : NamesAt(base, key)) {
      if (known.insert(name).second) active.push_back(name);
    }
  };
  add("spring.profiles.include");
  // NOLINTNEXTLINE(modernize-loop-convert): it grows meanwhile.
  for (size_t i = 0; i < active.size(); ++i) add("spring.profiles.group." + active[i]);
  return active;
}

bool NamesAProfile(const Profiles& active) {
  return std::ranges::any_of(
      active, [](const std::string& name) { return !absl::StartsWith(name, kPlatformPrefix); });
}

bool IsMet(absl::string_view condition, const Profiles& active) {
  return condition.empty() || ConditionReader(condition, active).Any();
}

std::set<std::string> ProfilesIn(absl::string_view condition) {
  return absl::StrSplit(condition, absl::ByAnyChar(kOperators), absl::SkipEmpty());
}

std::string InProfile(absl::string_view condition, absl::string_view key) {
  return condition.empty() ? std::string(key) : absl::StrCat("%", condition, ".", key);
}

std::pair<absl::string_view, absl::string_view> SplitProfile(absl::string_view name) {
  const size_t dot = name.find('.');
  if (!absl::StartsWith(name, "%") || dot == absl::string_view::npos || dot == 1) return {"", name};
  return {name.substr(1, dot - 1), name.substr(dot + 1)};
}

}  // namespace serin
