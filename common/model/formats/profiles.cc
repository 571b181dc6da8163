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

// NOLINTNEXTLINE(misc-no-recursion): as deep as the profile key is long.
void FindConditions(const Tree& mapping, const std::string& path, std::vector<std::string>& found) {
  for (const auto& [name, value] : mapping.members) {
    if (path.empty() && !absl::StartsWith(name, "spring")) continue;
    const std::string key = path + name;
    if (value->kind == Tree::Kind::kMapping) {
      if (absl::StartsWith(kProfileKey, key + ".")) FindConditions(*value, key + ".", found);
    } else if (IsProfileKey(key)) {
      if (!value->scalar.empty()) found.push_back(value->scalar);
      for (const Tree::Ref& item : value->items) found.push_back(item->scalar);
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
    return (active_.empty() ? name == "default" : std::ranges::count(active_, name) > 0) != negated;
  }

  absl::string_view rest_;
  const Profiles& active_;
  size_t depth_ = 0;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

bool IsProfileKey(absl::string_view key) {
  return key == kProfileKey || key == "spring.config.activate.onProfile" ||
         key == "spring.profiles";
}

std::string NormalCondition(absl::string_view condition) {
  std::string normal(condition);
  std::erase_if(normal, absl::ascii_isspace);
  return normal;
}

std::string ConditionOf(const Tree& document) {
  std::vector<std::string> found;
  FindConditions(document, "", found);
  return NormalCondition(absl::StrJoin(found, ","));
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
