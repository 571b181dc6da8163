#include "admin-service/gates/promql.h"

#include <algorithm>
#include <initializer_list>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_replace.h"

#include "common/base/error.h"
#include "common/base/quote.h"
#include "common/model/duration.h"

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

// Prometheus has weeks and years too, and takes a bare number for seconds.
absl::Duration RangeIn(absl::string_view token) {
  if (double seconds = 0; absl::SimpleAtod(token, &seconds)) return absl::Seconds(seconds);
  return ParseDuration(token).value_or(absl::InfiniteDuration());
}

bool IsName(absl::string_view token) {
  return !absl::ascii_isdigit(token.front()) && !absl::StrContains(token, '.') &&
         std::ranges::all_of(token, IsWordCharacter);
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

ShortenedQuery WithRangesWithin(const std::string& query, absl::Duration longest) {
  const std::vector<absl::string_view> tokens = TokensOf(query);
  // The ranges in a subquery reach back from the start of its own.
  int depth = 1;
  for (size_t i = 1; i < tokens.size(); ++i) {
    const bool is_subquery = absl::StrContains(tokens[i], ':') ||
                             (i + 1 < tokens.size() && tokens[i + 1].front() == ':');
    if (tokens[i - 1] == "[" && is_subquery) ++depth;
  }
  longest = std::max(absl::Milliseconds(1), longest / depth);

  ShortenedQuery shortened;
  double share = 1;
  const char* copied = query.data();
  for (auto token = tokens.begin(); token != tokens.end(); ++token) {
    const auto close = *token == "[" ? std::find(token, tokens.end(), "]") : tokens.end();
    if (close == tokens.end() || close == token + 1) continue;
    const absl::string_view range = token[1].substr(0, token[1].find(':'));
    const bool is_offset = close + 1 != tokens.end() && IsAnyOf(close[1], {"offset", "@"});
    if (is_offset || RangeIn(range) <= longest) continue;
    shortened.text.append(copied, range.data());
    absl::StrAppend(&shortened.text, absl::ToInt64Milliseconds(longest), "ms");
    copied = range.data() + range.size();
    share = std::min(share, absl::FDivDuration(longest, RangeIn(range)));
  }
  const auto adds_up = [](absl::string_view token) {
    return IsAnyOf(token,
                   {"increase", "delta", "changes", "resets", "sum_over_time", "count_over_time"});
  };
  // A ratio of two such sums is as good over a short range.
  if (std::ranges::count_if(tokens, adds_up) == 1) shortened.share = share;
  shortened.text.append(copied, query.data() + query.size());
  return shortened;
}

absl::Status CheckSelector(absl::string_view selector) {
  const std::vector<absl::string_view> tokens = TokensOf(selector);
  std::string shape;
  for (const absl::string_view token : tokens) {
    const bool is_string = token.size() > 1 && absl::StrContains("\"'`", token.front()) &&
                           token.back() == token.front();
    if (is_string || IsName(token)) {
      shape += is_string ? 's' : 'n';
    } else {
      shape += token.size() == 1 ? token.front() : '?';
    }
  }
  shape = absl::StrReplaceAll(shape, {{"n=s", "m"}, {"n!=s", "m"}, {"n=~s", "m"}, {"n!~s", "m"}});
  shape = absl::StrReplaceAll(shape, {{"m,", ""}});
  if (shape == "n" || shape == "n{}" || shape == "n{m}") return absl::OkStatus();
  return Error(reasons::kInvalidField, Quote(selector),
               " is not a metric's name, with or without matchers, ",
               R"(as in jobs_total{result="failed"})");
}

absl::string_view MetricNameIn(absl::string_view selector) {
  const std::vector<absl::string_view> tokens = TokensOf(selector);
  return tokens.empty() ? "" : tokens.front();
}

std::string Narrowed(absl::string_view selector, absl::string_view suffix,
                     absl::string_view matcher) {
  const std::vector<absl::string_view> tokens = TokensOf(selector);
  const std::string rest =
      tokens.size() > 2 ? absl::StrJoin(tokens.begin() + 2, tokens.end(), "") : "}";
  return absl::StrCat(tokens.front(), suffix, "{", matcher, ",", rest);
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
