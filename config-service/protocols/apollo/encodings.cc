#include "config-service/protocols/apollo/encodings.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "common/model/formats/properties.h"
#include "common/model/resolution/view.h"
#include "common/model/resource_name.h"
#include "config-service/protocols/apollo/responses.h"

namespace serin::config::apollo {

std::string ValuesAsJson(const View& view) {
  const auto member = [](std::string* out, const Entry* entry) {
    absl::StrAppend(out, JsonString(entry->key), ":", JsonString(entry->value.value_or("")));
  };
  return absl::StrCat("{", absl::StrJoin(Merge(view.layers()), ",", member), "}");
}

std::string ValuesAsProperties(const View& view) {
  Properties properties;
  for (const Entry* entry : Merge(view.layers())) {
    properties.entries.push_back({entry->key, entry->value.value_or("")});
  }
  return WriteProperties(properties, Escaping::kLikeJava);
}

std::string Configurations(const View& view) {
  return absl::StrCat(R"("configurations":)", ValuesAsJson(view), "}");
}

std::string OwnCluster(const View& view) {
  const Layer& top = view.layers().back();
  const absl::StatusOr<ResourceName> name = ResourceName::Parse(top.current.release->name);
  if (top.is_public || !name.ok()) return "";
  return (name->branch.empty() ? name->cluster : name->branch).str();
}

}  // namespace serin::config::apollo
