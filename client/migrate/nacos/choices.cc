#include "client/migrate/nacos/choices.h"

#include <algorithm>

#include "absl/strings/str_split.h"

#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/nacos/wildcard.h"
#include "common/model/registry/names.h"

namespace serin::cli {

absl::StatusOr<ConfigPattern> ConfigPattern::Parse(const std::string& text) {
  std::vector<std::string> parts = absl::StrSplit(text, '/');
  if (parts.size() > 3 || std::ranges::any_of(parts, &std::string::empty)) {
    return Error(reasons::kInvalidField, Quote(text),
                 " is not a pattern; write [[TENANT/]GROUP/]DATAID, with * for any text");
  }
  if (parts.size() == 1) parts.emplace(parts.begin(), registry::kDefaultGroup);
  if (parts.size() == 2) parts.emplace(parts.begin(), "*");
  return ConfigPattern(text, {parts[0], parts[1], parts[2]});
}

bool ConfigPattern::Matches(const nacos::ConfigName& name) const {
  return nacos::MatchesWildcard(parts_.tenant, name.tenant) &&
         nacos::MatchesWildcard(parts_.group, name.group) &&
         nacos::MatchesWildcard(parts_.data_id, name.data_id);
}

bool MatchesAny(const std::vector<ConfigPattern>& patterns, const nacos::ConfigName& name) {
  return std::ranges::any_of(patterns, [&](const ConfigPattern& one) { return one.Matches(name); });
}

}  // namespace serin::cli
