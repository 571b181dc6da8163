#pragma once

#include <string>

#include "absl/status/statusor.h"
#include "absl/strings/str_join.h"
#include "absl/strings/string_view.h"

#include "common/model/resource_name.h"
#include "common/model/scope.h"

// The command line's short names, to and from the API's resource names.
namespace serin::cli {

// APP[/ENV[/CLUSTER[/NAMESPACE]]][@BRANCH], with only the parts that were written.
absl::StatusOr<ResourceName> ParsePath(absl::string_view text);

// APP/ENV[/CLUSTER[/NAMESPACE]][@BRANCH]: a namespace or branch, with the defaults filled in.
absl::StatusOr<ResourceName> ParseTarget(absl::string_view text);

// Where to look for rollouts or events: an app, environment, cluster or namespace as far as it was
// written, or a branch with the defaults filled in.
absl::StatusOr<ResourceName> ParseParent(absl::string_view text);

// APP[/ENV[/CLUSTER[/NAMESPACE]]], in which any part may be "*".
absl::StatusOr<Scope> ParseScope(absl::string_view text);

// The shortest text that ParseTarget takes for a namespace or branch: "shop/dev@gray". A release
// gives the namespace or branch that it is in.
std::string ShortTarget(ResourceName name);

// The parts of a resource name from the API. All are empty if it is no resource name.
ResourceName ParsedOrEmpty(absl::string_view resource_name);

// A resource name from the API, for people: "shop", "shop/dev@gray", "release 3 of shop/dev".
std::string DisplayName(absl::string_view resource_name);

template <typename Names>
std::string DisplayNames(const Names& resource_names, absl::string_view separator = ", ") {
  return absl::StrJoin(resource_names, separator, [](std::string* text, const std::string& name) {
    *text += DisplayName(name);
  });
}

// A scope from the API as ParseScope takes it.
std::string DisplayScope(absl::string_view scope);

}  // namespace serin::cli
