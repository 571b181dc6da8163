#include "admin-service/workloads/kubernetes/yaml.h"

#include <yaml.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/strip.h"

#include "common/base/byte_order_mark.h"
#include "common/base/macros.h"
#include "common/model/formats/document.h"
#include "common/model/limits.h"

namespace serin::admin::kube {
namespace {

constexpr std::array kTrue{"y", "Y", "yes", "Yes", "YES", "true", "True", "TRUE", "on", "On", "ON"};
constexpr std::array kFalse{"n",     "N",     "no",  "No",  "NO", "false",
                            "False", "FALSE", "off", "Off", "OFF"};
constexpr std::array kNulls{"", "~", "null", "Null", "NULL"};

std::optional<int64_t> IntegerIn(absl::string_view text) {
  const bool negative = absl::ConsumePrefix(&text, "-");
  if (!negative) absl::ConsumePrefix(&text, "+");
  int base = absl::StartsWith(text, "0") ? 8 : 10;
  if (absl::ConsumePrefix(&text, "0x")) {
    base = 16;
  } else if (absl::ConsumePrefix(&text, "0b")) {
    base = 2;
  } else {
    absl::ConsumePrefix(&text, "0o");
  }
  int64_t value = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), value, base);
  if (error != std::errc() || end != text.end() || value < 0) return std::nullopt;
  return negative ? -value : value;
}

// What a scalar stands for when it has no quotes.
Json PlainValue(const std::string& text) {
  if (std::ranges::count(kNulls, text) > 0) return nullptr;
  if (std::ranges::count(kTrue, text) > 0) return true;
  if (std::ranges::count(kFalse, text) > 0) return false;
  if (text.front() == '_') return text;
  const std::string digits = absl::StrReplaceAll(text, {{"_", ""}});
  if (const std::optional<int64_t> integer = IntegerIn(digits)) return *integer;
  const bool is_decimal = digits.find_first_not_of("0123456789+-.eE") == std::string::npos;
  if (double number = 0; is_decimal && absl::SimpleAtod(digits, &number) && std::isfinite(number)) {
    return number;
  }
  return text;
}

int AddScalar(yaml_document_t& document, const Json& value) {
  std::string text = value.is_string() ? value.get<std::string>() : value.dump();
  const bool misleads = value.is_string() && (text == "<<" || !PlainValue(text).is_string());
  return yaml_document_add_scalar(
      &document, nullptr, reinterpret_cast<yaml_char_t*>(text.data()),
      static_cast<int>(text.size()),
      misleads ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE);
}

int AddNode(yaml_document_t& document, const Json& value) {
  if (value.is_primitive()) return AddScalar(document, value);
  if (value.is_array()) {
    const int list = yaml_document_add_sequence(&document, nullptr, YAML_BLOCK_SEQUENCE_STYLE);
    for (const Json& item : value) {
      yaml_document_append_sequence_item(&document, list, AddNode(document, item));
    }
    return list;
  }
  const int mapping = yaml_document_add_mapping(&document, nullptr, YAML_BLOCK_MAPPING_STYLE);
  for (const auto& member : value.items()) {
    const int key = AddScalar(document, member.key());
    yaml_document_append_mapping_pair(&document, mapping, key, AddNode(document, member.value()));
  }
  return mapping;
}

int AppendTo(void* text, unsigned char* bytes, size_t size) {
  static_cast<std::string*>(text)->append(reinterpret_cast<const char*>(bytes), size);
  return 1;
}

}  // namespace

absl::StatusOr<std::vector<Json>> ReadObjects(absl::string_view text, size_t most_bytes) {
  RETURN_IF_ERROR(limits::CheckLength("the text", text, most_bytes));
  // libyaml does not know all of JSON's escapes.
  const absl::string_view bare = absl::StripAsciiWhitespace(WithoutByteOrderMark(text));
  const bool is_json = absl::StartsWith(bare, "{") && Json::accept(bare.begin(), bare.end());
  return ReadAsJson(is_json ? Format::kJson : Format::kYaml, text, PlainValue, most_bytes);
}

std::string WriteObjects(const std::vector<Json>& objects) {
  std::string text;
  yaml_emitter_t emitter;
  yaml_emitter_initialize(&emitter);
  yaml_emitter_set_output(&emitter, AppendTo, &text);
  yaml_emitter_set_unicode(&emitter, 1);
  yaml_emitter_set_width(&emitter, -1);
  for (const Json& object : objects) {
    yaml_document_t document;
    yaml_document_initialize(&document, nullptr, nullptr, nullptr, /*start_implicit=*/1,
                             /*end_implicit=*/1);
    AddNode(document, object);
    // This frees the document too.
    yaml_emitter_dump(&emitter, &document);
  }
  yaml_emitter_delete(&emitter);
  return text;
}

}  // namespace serin::admin::kube
