#include "client/migrate/apollo/exported_items.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/strip.h"

#include "client/migrate/apollo/inventory.h"
#include "common/apollo/json.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/to_vector.h"
#include "common/model/formats/properties.h"

namespace serin::cli {

absl::StatusOr<std::vector<v1::Item>> ItemsInList(const std::string& text, Format format) {
  nlohmann::json list;
  if (!text.empty()) {
    ASSIGN_OR_RETURN(list, apollo::ParseJson(text));
  }
  // Apollo writes an empty file only for a file that has no text.
  if (!list.is_array() && (!list.is_null() || format == Format::kProperties))
    return Error(reasons::kInvalidField, "it is not a list of items");
  std::vector<std::pair<int, v1::Item>> numbered;
  for (const nlohmann::json& object : list) {
    apollo::ObjectReader fields(object);
    numbered.emplace_back(fields.Number("lineNum"),
                          ApolloItem(fields.Text("key"), fields.Text("value"),
                                     fields.Text("comment"), fields.Number("type")));
    RETURN_IF_ERROR(Prefixed(absl::StrCat("item ", numbered.size()), fields.status()));
    if (!fields.Has("key") && !fields.Has("comment") && !fields.Has("lineNum"))
      return Error(reasons::kInvalidField, "item ", numbered.size(), " has no key");
  }
  std::ranges::stable_sort(numbered, {}, &std::pair<int, v1::Item>::first);
  return MapValues(numbered);
}

absl::StatusOr<std::vector<v1::Item>> ItemsInText(const std::string& text, Format format) {
  std::vector<v1::Item> items;
  if (format != Format::kProperties) {
    if (!text.empty()) items.push_back(ApolloItem("content", text, "", 0));
    return items;
  }
  ASSIGN_OR_RETURN(const ParsedProperties parsed, ParseProperties(text));
  for (const Property& property : parsed.properties.entries) {
    // Comment lines and blank ones leave only the line `=`.
    if (!property.key.empty()) items.push_back(ApolloItem(property.key, property.value, "", 0));
  }
  return items;
}

bool BeginsLikeItemList(absl::string_view text) {
  text = absl::StripAsciiWhitespace(text);
  if (!absl::ConsumePrefix(&text, "[")) return false;
  text = absl::StripLeadingAsciiWhitespace(text);
  return text == "]" || absl::StartsWith(text, "{");
}

}  // namespace serin::cli
