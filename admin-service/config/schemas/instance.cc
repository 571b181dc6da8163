#include "admin-service/config/schemas/instance.h"

#include <re2/re2.h>

#include <cmath>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"

#include "common/base/macros.h"
#include "common/model/formats/document.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

using nlohmann::json;

json DecimalIn(const std::string& text) {
  static const LazyRE2 kWhole{R"([-+]?[0-9]+)"};
  static const LazyRE2 kDecimal{R"([-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?)"};
  if (int64_t whole = 0; RE2::FullMatch(text, *kWhole) && absl::SimpleAtoi(text, &whole)) {
    return whole;
  }
  double number = 0;
  const bool is_number = RE2::FullMatch(text, *kDecimal) && absl::SimpleAtod(text, &number);
  return is_number && std::isfinite(number) ? json(number) : json();
}

json PlainScalar(const std::string& text) {
  if (text.empty()) return nullptr;
  if (text == "true" || text == "True" || text == "TRUE") return true;
  if (text == "false" || text == "False" || text == "FALSE") return false;
  static const LazyRE2 kHex{"0x([0-9a-fA-F]+)"};
  static const LazyRE2 kOctal{"0o([0-7]+)"};
  if (int64_t number = 0; RE2::FullMatch(text, *kHex, RE2::Hex(&number)) ||
                          RE2::FullMatch(text, *kOctal, RE2::Octal(&number))) {
    return number;
  }
  json number = DecimalIn(text);
  return number.is_null() ? json(text) : number;
}

}  // namespace

absl::StatusOr<json> InstanceOf(const EntryRefs& served, Format format) {
  if (format != Format::kProperties) {
    return InstanceOf(served.empty() ? "" : served.front()->value.value_or(""), format);
  }
  json object = json::object();
  for (const Entry* entry : served) object[entry->key] = entry->value.value_or("");
  return object;
}

absl::StatusOr<json> InstanceOf(absl::string_view text, Format format) {
  ASSIGN_OR_RETURN(std::vector<json> documents,
                   ReadAsJson(format, text, PlainScalar, limits::kMessageBytes));
  json merged = json::object();
  for (json& value : documents) {
    if (merged.is_object() && value.is_object()) {
      merged.update(value, /*merge_objects=*/true);
    } else {
      merged = std::move(value);
    }
  }
  return merged;
}

json TypedProperty(const std::string& text) {
  if (absl::EqualsIgnoreCase(text, "true")) return true;
  if (absl::EqualsIgnoreCase(text, "false")) return false;
  return DecimalIn(text);
}

}  // namespace serin::admin
