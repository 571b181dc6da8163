#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "common/model/formats/tree.h"

namespace serin::admin {

using ParameterValues = std::map<std::string, std::string>;

// The value of each parameter that `declared`, a pipeline's `parameterConfig`, lists: the given one
// or else its default. With nothing `given`, as on saving, one without a default is kUnknownValue.
absl::StatusOr<ParameterValues> BindParameters(const std::vector<Tree::Ref>& declared,
                                               const std::optional<ParameterValues>& given);

}  // namespace serin::admin
