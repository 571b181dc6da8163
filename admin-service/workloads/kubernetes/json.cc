#include "admin-service/workloads/kubernetes/json.h"

#include "absl/strings/str_split.h"

#include "common/base/error.h"

namespace serin::admin::kube {

const Json& Null() {
  static const Json* const kNull = new Json();
  return *kNull;
}

const Json& At(const Json& object, absl::string_view path) {
  const Json* here = &object;
  for (const absl::string_view field : absl::StrSplit(path, '.', absl::SkipEmpty())) {
    const auto member = here->find(std::string(field));
    if (member == here->end()) return Null();
    here = &*member;
  }
  return *here;
}

std::string TextAt(const Json& object, absl::string_view path) {
  const Json& value = At(object, path);
  return value.is_string() ? value.get<std::string>() : "";
}

int64_t NumberAt(const Json& object, absl::string_view path) {
  const Json& value = At(object, path);
  return value.is_number_integer() ? value.get<int64_t>() : 0;
}

const Json::array_t& ListAt(const Json& object, absl::string_view path) {
  static const auto* const kEmpty = new Json::array_t();
  const Json& value = At(object, path);
  return value.is_array() ? value.get_ref<const Json::array_t&>() : *kEmpty;
}

Labels LabelsAt(const Json& object, absl::string_view path) {
  const Json& value = At(object, path);
  Labels labels;
  if (!value.is_object()) return labels;
  for (const auto& member : value.items()) labels[member.key()] = TextAt(member.value(), "");
  return labels;
}

std::string ValueOf(const Labels& labels, const std::string& key) {
  const auto found = labels.find(key);
  return found == labels.end() ? "" : found->second;
}

const Json& ItemWith(const Json& object, absl::string_view path, absl::string_view field,
                     absl::string_view value) {
  for (const Json& item : ListAt(object, path)) {
    if (TextAt(item, field) == value) return item;
  }
  return Null();
}

absl::Status CatchJsonErrors(absl::FunctionRef<absl::Status()> work) {
  try {
    return work();
  } catch (const Json::exception& error) {
    return Error(reasons::kClusterRefused, "an object in the cluster is malformed: ", error.what());
  }
}

}  // namespace serin::admin::kube
