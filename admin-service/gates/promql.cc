#include "admin-service/gates/promql.h"

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

namespace serin::admin {
namespace {

bool IsWordCharacter(char c) { return absl::ascii_isalnum(c) || c == '_' || c == ':' || c == '.'; }

size_t TokenLength(absl::string_view text) {
  const char first = text.front();
  if (first == '#') return std::min(text.find('\n'), text.size());
  if (IsWordCharacter(first)) return std::ranges::find_if_not(text, IsWordCharacter) - text.begin();
  if (!absl::StrContains("\"'`", first)) return 1;
  size_t end = 1;
  while (end < text.size() && text[end] != first) end += text[end] == '\\' && first != '`' ? 2 : 1;
  return std::min(end + 1, text.size());
}

// Words, numbers, strings and single marks.
std::vector<absl::string_view> TokensOf(absl::string_view query) {
  std::vector<absl::string_view> tokens;
  while (!query.empty()) {
    const absl::string_view token = query.substr(0, TokenLength(query));
    if (!absl::ascii_isspace(token.front()) && token.front() != '#') tokens.push_back(token);
    query.remove_prefix(token.size());
  }
  return tokens;
}

bool IsAnyOf(absl::string_view token, std::initializer_list<absl::string_view> words) {
  return std::ranges::any_of(
      words, [token](absl::string_view word) { return absl::EqualsIgnoreCase(token, word); });
}

bool OpensLabelList(absl::string_view token) {
  return IsAnyOf(token, {"by", "without", "on", "ignoring", "group_left", "group_right"});
}

// Not the `~` of a pattern, and nothing that would be more than a name inside one.
void AddIfQuotedName(absl::string_view token, std::set<std::string>& metrics) {
  if (token.size() < 3) return;
  const absl::string_view name = token.substr(1, token.size() - 2);
  if (std::ranges::all_of(name, IsWordCharacter)) metrics.emplace(name);
}

}  // namespace

std::set<std::string> MetricsIn(absl::string_view query) {
  const std::vector<absl::string_view> tokens = TokensOf(query);
  std::set<std::string> metrics;
  absl::string_view skip_until;
  for (size_t i = 0; i < tokens.size(); ++i) {
    const absl::string_view token = tokens[i];
    const absl::string_view next = i + 1 < tokens.size() ? tokens[i + 1] : "";
    if (!skip_until.empty()) {
      if (token == skip_until) skip_until = "";
      if (token == "__name__" && next == "=" && i + 2 < tokens.size()) {
        AddIfQuotedName(tokens[i + 2], metrics);
      }
    } else if (token == "{" || token == "[") {
      skip_until = token == "{" ? "}" : "]";
    } else if (OpensLabelList(token)) {
      if (next == "(") skip_until = ")";
    } else if ((absl::ascii_isalpha(token.front()) || token.front() == '_' ||
                token.front() == ':') &&
               !IsAnyOf(next, {"(", "by", "without"}) &&
               !IsAnyOf(token, {"and", "or", "unless", "atan2", "bool", "offset", "inf", "nan"})) {
      metrics.emplace(token);
    }
  }
  return metrics;
}

std::string AddressPattern(const std::set<std::string>& addresses) {
  // An empty pattern would match every series that lacks the label.
  if (addresses.empty()) return "(no-clients)";
  const auto spell = [](std::string* out, const std::string& address) {
    const bool is_v6 = absl::StrContains(address, ':');
    absl::StrAppend(out, is_v6 ? "[[]?" : "", absl::StrReplaceAll(address, {{".", "[.]"}}),
                    is_v6 ? "[]]?" : "");
  };
  return absl::StrCat("(", absl::StrJoin(addresses, "|", spell), ")");
}

}  // namespace serin::admin
