#include "common/model/files/scalars.h"

#include <re2/re2.h>

#include <cmath>
#include <limits>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"

namespace serin {
namespace {

bool Spells(absl::string_view text, const LazyRE2& pattern) {
  return RE2::FullMatch({text.data(), text.size()}, *pattern);
}

// Most scalars are words, which need no pattern tried.
bool MayBeNumber(absl::string_view plain) {
  return absl::ascii_isdigit(plain[0]) || absl::StrContains("+-.", plain[0]);
}

// In lower case, in upper case or with a capital.
bool IsWord(absl::string_view plain, std::initializer_list<absl::string_view> words) {
  for (const absl::string_view word : words) {
    if (!absl::EqualsIgnoreCase(plain, word)) continue;
    return plain.substr(1) == word.substr(1) || plain == absl::AsciiStrToUpper(word);
  }
  return false;
}

bool IsNull(absl::string_view plain) { return plain.empty() || IsWord(plain, {"~", "null"}); }

double DigitsInBase(absl::string_view digits, int base) {
  double number = 0;
  for (const char digit : digits) {
    number = (number * base) +
             (absl::ascii_isdigit(digit) ? digit - '0' : absl::ascii_tolower(digit) - 'a' + 10);
  }
  return number;
}

}  // namespace

// As SnakeYAML resolves it.
ScalarType TypeInYaml11(absl::string_view plain) {
  static const LazyRE2 kInt{
      "[-+]?(0b_*[01][01_]*|0_*[0-7][0-7_]*|0|[1-9][0-9_]*|0x_*[0-9a-fA-F][0-9a-fA-F_]*|[1-9][0-9_]"
      "*(:[0-5]?[0-9])+)"};
  static const LazyRE2 kFloat{
      R"([-+]?([0-9][0-9_]*\.[0-9_]*([eE][-+]?[0-9]+)?|[0-9][0-9_]*[eE][-+]?[0-9]+|)"
      R"(\.[0-9_]+([eE][-+]?[0-9]+)?|[0-9][0-9_]*(:[0-5]?[0-9])+\.[0-9_]*|\.(inf|Inf|INF))|\.(nan|NaN|NAN))"};
  static const LazyRE2 kTime{
      R"([0-9]{4}-[0-9]{2}-[0-9]{2}|[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}([Tt]|[ \t]+))"
      R"([0-9]{1,2}:[0-9]{2}:[0-9]{2}(\.[0-9]*)?([ \t]*(Z|[-+][0-9]{1,2}(:[0-9]{2})?))?)"};
  if (IsNull(plain)) return ScalarType::kNull;
  if (IsWord(plain, {"true", "false", "yes", "no", "on", "off"})) return ScalarType::kBool;
  if (!MayBeNumber(plain)) return ScalarType::kText;
  if (Spells(plain, kInt)) return ScalarType::kInt;
  if (Spells(plain, kFloat)) return ScalarType::kFloat;
  return Spells(plain, kTime) ? ScalarType::kTime : ScalarType::kText;
}

ScalarType TypeInYaml12(absl::string_view plain) {
  static const LazyRE2 kInt{"[-+]?[0-9]+|0o[0-7]+|0x[0-9a-fA-F]+"};
  static const LazyRE2 kFloat{
      R"([-+]?((\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?|\.(inf|Inf|INF))|\.(nan|NaN|NAN))"};
  if (IsNull(plain)) return ScalarType::kNull;
  if (IsWord(plain, {"true", "false"})) return ScalarType::kBool;
  if (!MayBeNumber(plain)) return ScalarType::kText;
  if (Spells(plain, kInt)) return ScalarType::kInt;
  return Spells(plain, kFloat) ? ScalarType::kFloat : ScalarType::kText;
}

bool BoolInYaml11(absl::string_view plain) { return IsWord(plain, {"true", "yes", "on", "y"}); }

double NumberInYaml11(absl::string_view plain) {
  const bool is_whole = TypeInYaml11(plain) == ScalarType::kInt;
  const std::string bare = absl::StrReplaceAll(plain, {{"_", ""}});
  absl::string_view digits = bare;
  const double sign = absl::ConsumePrefix(&digits, "-") ? -1 : 1;
  absl::ConsumePrefix(&digits, "+");
  if (absl::EqualsIgnoreCase(digits, ".inf")) return sign * std::numeric_limits<double>::infinity();
  if (absl::ConsumePrefix(&digits, "0x")) return sign * DigitsInBase(digits, 16);
  if (absl::ConsumePrefix(&digits, "0b")) return sign * DigitsInBase(digits, 2);
  if (is_whole && absl::ConsumePrefix(&digits, "0")) return sign * DigitsInBase(digits, 8);
  double number = 0;
  for (const absl::string_view sixtieths : absl::StrSplit(digits, ':')) {
    double part = 0;
    if (!absl::SimpleAtod(sixtieths, &part)) return std::nan("");
    number = (number * 60) + part;
  }
  return sign * number;
}

bool IsAlwaysText(absl::string_view plain) {
  return TypeInYaml11(plain) == ScalarType::kText && TypeInYaml12(plain) == ScalarType::kText &&
         !IsWord(plain, {"y", "n", "<<"});
}

std::string MisreadingOf(absl::string_view plain) {
  // A fraction loses its last zeros, which matters to a version such as 1.10.
  static const LazyRE2 kAsSpelled{R"(-?(0|[1-9][0-9]*)(\.([0-9]|[0-9]*[1-9]))?)"};
  const ScalarType type = TypeInYaml11(plain);
  if (type == ScalarType::kBool || IsWord(plain, {"y", "n"})) {
    if (IsWord(plain, {"true", "false"})) return "";
    return BoolInYaml11(plain) ? "true" : "false";
  }
  if (type == ScalarType::kTime) return "a date";
  if (type == ScalarType::kNull || IsAlwaysText(plain) || plain == "<<" ||
      Spells(plain, kAsSpelled))
    return "";
  if (type == ScalarType::kText) return "a number";
  return absl::StrFormat("the number %.15g", NumberInYaml11(plain));
}

}  // namespace serin
