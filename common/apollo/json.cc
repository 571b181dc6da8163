#include "common/apollo/json.h"

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"

namespace serin::apollo {
namespace {

using nlohmann::json;

absl::StatusOr<json> ParseWith(absl::string_view text, const json::parser_callback_t& callback) {
  try {
    return json::parse(text.begin(), text.end(), callback);
  } catch (const json::parse_error& error) {
    return Error(reasons::kSyntaxError, "it is not JSON in UTF-8, from byte ", error.byte);
  } catch (const json::out_of_range&) {
    return Error(reasons::kSyntaxError, "it has a number that is too large");
  }
}

}  // namespace

absl::StatusOr<json> ParseJson(absl::string_view text) { return ParseWith(text, nullptr); }

absl::StatusOr<std::vector<std::pair<std::string, std::string>>> ParseConfigurations(
    absl::string_view text) {
  std::vector<std::pair<std::string, std::string>> entries;
  absl::flat_hash_set<std::string> seen;
  const auto note_order = [&](int depth, json::parse_event_t event, const json& key) {
    if (depth == 1 && event == json::parse_event_t::key &&
        seen.insert(key.get<std::string>()).second) {
      entries.emplace_back(key.get<std::string>(), "");
    }
    return true;
  };
  ASSIGN_OR_RETURN(const json object, ParseWith(text, note_order));
  ObjectReader fields(object);
  for (auto& [key, value] : entries) value = fields.Text(key.c_str());
  RETURN_IF_ERROR(fields.status());
  return entries;
}

ObjectReader::ObjectReader(const json& object) : object_(&object) {
  if (!object.is_object()) status_ = Error(reasons::kInvalidField, "a JSON object is needed");
}

const json& ObjectReader::Get(const char* name) const {
  static const json kMissing;
  const auto found = object_->find(name);
  return found == object_->end() ? kMissing : *found;
}

void ObjectReader::Refuse(const char* name, absl::string_view rule) {
  status_.Update(Error(reasons::kInvalidField, Quote(name), " must ", rule));
}

std::string ObjectReader::TextOf(const json& value, const char* name) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_structured()) Refuse(name, "be text");
  return value.is_number() || value.is_boolean() ? value.dump() : "";
}

std::string ObjectReader::Text(const char* name) { return TextOf(Get(name), name); }

std::string ObjectReader::Required(const char* name) {
  std::string text = Text(name);
  if (absl::StripAsciiWhitespace(text).empty()) Refuse(name, "not be empty");
  return text;
}

std::vector<std::string> ObjectReader::Texts(const char* name) {
  const json& list = Get(name);
  if (!list.is_array() && !list.is_null()) Refuse(name, "be a list");
  return ToVector(list, [&](const json& value) { return TextOf(value, name); });
}

bool ObjectReader::Flag(const char* name, bool fallback) {
  bool flag = fallback;
  if (Has(name) && !absl::SimpleAtob(Text(name), &flag)) Refuse(name, "be true or false");
  return flag;
}

int ObjectReader::Number(const char* name) {
  int number = 0;
  if (Has(name) && !absl::SimpleAtoi(Text(name), &number)) Refuse(name, "be a whole number");
  return number;
}

}  // namespace serin::apollo
