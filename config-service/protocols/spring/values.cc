#include "config-service/protocols/spring/values.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"
#include "nlohmann/json.hpp"

#include "common/model/files/scalars.h"

namespace serin::config::spring {
namespace {

// In decimal, with every digit of an id that a double could not hold.
std::string IntegerOf(const std::string& plain) {
  std::string bare = absl::StrReplaceAll(plain, {{"_", ""}, {"+", ""}});
  absl::string_view digits = bare;
  const char* sign = absl::ConsumePrefix(&digits, "-") ? "-" : "";
  if (digits.front() != '0' && std::ranges::all_of(digits, absl::ascii_isdigit)) return bare;
  int base = absl::ConsumePrefix(&digits, "0x") ? 16 : 8;
  if (base == 8 && absl::ConsumePrefix(&digits, "0b")) base = 2;
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number, base);
  if (error == std::errc() && end == digits.end()) return absl::StrCat(sign, number);
  return absl::StrFormat("%.0f", NumberInYaml11(plain));
}

Setting Typed(std::string key, const std::string& text, ScalarType type) {
  if (type == ScalarType::kBool)
    return {std::move(key), BoolInYaml11(text) ? "true" : "false", false};
  if (type != ScalarType::kInt && type != ScalarType::kFloat) return {std::move(key), text};
  const double number = NumberInYaml11(text);
  // JSON has no such numbers, and Java reads these spellings.
  if (std::isnan(number)) return {std::move(key), "NaN"};
  if (std::isinf(number)) return {std::move(key), number < 0 ? "-Infinity" : "Infinity"};
  return {std::move(key),
          type == ScalarType::kInt ? IntegerOf(text) : nlohmann::json(number).dump(), false};
}

}  // namespace

Setting SettingOf(std::string key, const Tree& scalar) {
  const absl::string_view tag = absl::StripPrefix(scalar.tag, "tag:yaml.org,2002:");
  if (!scalar.plain && tag != "int" && tag != "float" && tag != "bool")
    return {std::move(key), scalar.scalar};
  const ScalarType type = TypeInYaml11(scalar.scalar);
  return Typed(std::move(key), scalar.scalar,
               tag == "float" && type == ScalarType::kInt ? ScalarType::kFloat : type);
}

std::string KeyOfPlain(const std::string& name) {
  const Setting read = Typed("", name, TypeInYaml11(name));
  return read.is_text ? name : absl::StrCat("[", read.value, "]");
}

}  // namespace serin::config::spring
