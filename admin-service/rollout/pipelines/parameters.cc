#include "admin-service/rollout/pipelines/parameters.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

#include "admin-service/rollout/pipelines/field_reader.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/limits.h"

namespace serin::admin {
namespace {

struct Parameter {
  bool Allows(const std::string& value) const {
    return options.empty() || std::ranges::find(options, value) != options.end();
  }

  std::string name;
  std::optional<std::string> default_value;
  bool required = false;
  std::vector<std::string> options;
};

absl::StatusOr<Parameter> ReadParameter(const Tree& tree) {
  FieldReader fields(tree, /*placeholders=*/nullptr);
  Parameter parameter{.name = fields.Text("name")};
  const auto in_name = [](char c) { return absl::ascii_isalnum(c) || c == '_' || c == '-'; };
  if (parameter.name.empty() || !std::ranges::all_of(parameter.name, in_name)) {
    fields.Refuse("name must be made of ASCII letters, digits, _ and -");
  }
  if (fields.Has("default")) parameter.default_value = fields.Text("default");
  parameter.required = fields.Flag("required", !parameter.default_value);
  // Spinnaker writes an empty default where there is none.
  if (parameter.required && parameter.default_value == "") parameter.default_value.reset();
  parameter.options = fields.Texts("options");
  fields.Text("description");
  if (parameter.default_value && !parameter.Allows(*parameter.default_value)) {
    fields.Refuse("the default is not one of the options");
  }
  RETURN_IF_ERROR(fields.Finish());
  return parameter;
}

absl::StatusOr<std::string> ValueFor(const Parameter& parameter, const ParameterValues& given) {
  const auto found = given.find(parameter.name);
  std::string value = found == given.end() ? parameter.default_value.value_or("") : found->second;
  const std::string what = "the parameter " + parameter.name;
  if (value.empty() && parameter.required) {
    return Error(reasons::kInvalidField, what, " needs a value");
  }
  if (found != given.end() && !parameter.Allows(value)) {
    return Error(reasons::kInvalidField, what, " is ", Quote(value), ", but must be one of ",
                 QuoteSome(parameter.options));
  }
  if (absl::StrContains(value, kUnknownValue)) {
    return Error(reasons::kInvalidText, what, " has a NUL character");
  }
  RETURN_IF_ERROR(limits::CheckLength(what, value, limits::kDescriptionBytes));
  return value;
}

}  // namespace

absl::StatusOr<ParameterValues> BindParameters(const std::vector<Tree::Ref>& declared,
                                               const std::optional<ParameterValues>& given) {
  RETURN_IF_ERROR(
      limits::CheckCount("parameters", declared.size(), limits::kParametersPerPipeline));
  std::vector<Parameter> parameters;
  std::vector<std::string> names;
  for (const Tree::Ref& tree : declared) {
    const absl::StatusOr<Parameter> parameter = ReadParameter(*tree);
    RETURN_IF_ERROR(Prefixed(absl::StrCat("parameter ", names.size() + 1), parameter.status()));
    if (std::ranges::find(names, parameter->name) != names.end()) {
      return Error(reasons::kInvalidPipeline, "two parameters are named ", parameter->name);
    }
    names.push_back(parameter->name);
    parameters.push_back(*parameter);
  }
  for (const auto& [name, value] : given.value_or(ParameterValues())) {
    if (std::ranges::find(names, name) != names.end()) continue;
    return Error(reasons::kInvalidField, "the pipeline has no parameter ", Quote(name),
                 names.empty() ? "" : ", only " + QuoteSome(names));
  }
  ParameterValues values;
  for (const Parameter& parameter : parameters) {
    std::string& value = values[parameter.name];
    value = parameter.default_value.value_or(std::string(kUnknownValue));
    if (given) {
      ASSIGN_OR_RETURN(value, ValueFor(parameter, *given));
    }
  }
  return values;
}

}  // namespace serin::admin
