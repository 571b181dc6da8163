#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "absl/strings/string_view.h"
#include "nlohmann/json.hpp"

// Reads Kubernetes objects, in which any field may be missing. A `path` is like "spec.replicas".
namespace serin::admin::kube {

using Json = nlohmann::json;
using Labels = std::map<std::string, std::string>;

// For a function that returns a reference, when it finds nothing.
const Json& Null();

// Each gives null, an empty value or 0 if `path` has no value of its type.
const Json& At(const Json& object, absl::string_view path);
std::string TextAt(const Json& object, absl::string_view path);
int64_t NumberAt(const Json& object, absl::string_view path);
const Json::array_t& ListAt(const Json& object, absl::string_view path);
Labels LabelsAt(const Json& object, absl::string_view path);

// The value of a label or annotation, whose key may have dots. Empty if there is none.
std::string ValueOf(const Labels& labels, const std::string& key);

// The first item of the list at `path` that has `value` as its `field`, or null.
const Json& ItemWith(const Json& object, absl::string_view path, absl::string_view field,
                     absl::string_view value);

// Runs `work`, and turns a JSON exception into CLUSTER_REFUSED. An object whose kind has no schema
// in the cluster can have a value of any type anywhere.
absl::Status CatchJsonErrors(absl::FunctionRef<absl::Status()> work);

inline std::string NameOf(const Json& object) { return TextAt(object, "metadata.name"); }
inline bool IsTerminating(const Json& object) {
  return !At(object, "metadata.deletionTimestamp").is_null();
}

}  // namespace serin::admin::kube
