#include "config-service/protocols/nacos/http/parameters.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"
#include "utf8.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/base/to_vector.h"

namespace serin::config::nacos_api {
namespace {

absl::Status BadParameter(absl::string_view name, absl::string_view value,
                          absl::string_view wanted) {
  return Error(reasons::kInvalidField, "Param ", Quote(name), " is ", Quote(value),
               ", but must be ", wanted);
}

// Null if it is not JSON, or is nested deeper than a list of instances' metadata.
nlohmann::json ShallowJson(absl::string_view text) {
  bool shallow = true;
  const nlohmann::json json = nlohmann::json::parse(
      text.begin(), text.end(),
      [&shallow](int depth, auto /*event*/, auto& /*value*/) {
        shallow = shallow && depth <= 3;
        return shallow;
      },
      /*allow_exceptions=*/false);
  return shallow ? json : nlohmann::json();
}

// As Nacos reads them: a number or a flag is its text, and a null is not there.
http::Form MembersOf(const nlohmann::json& object) {
  http::Form members;
  for (const auto& [key, value] : object.items()) {
    if (value.is_null()) continue;
    members.emplace_back(key, value.is_string() ? value.get<std::string>() : value.dump());
  }
  return members;
}

}  // namespace

absl::StatusOr<Parameters> Parameters::Of(const http::Request& request) {
  ASSIGN_OR_RETURN(http::Form given, http::ParseForm(request.query()));
  if (absl::StartsWithIgnoreCase(request.Header("Content-Type"),
                                 "application/x-www-form-urlencoded")) {
    ASSIGN_OR_RETURN(const http::Form body, http::ParseForm(request.body));
    given.insert(given.end(), body.begin(), body.end());
  }
  for (const auto& [name, value] : given) {
    if (!utf8::is_valid(value.begin(), value.end())) {
      return Error(reasons::kInvalidText, "Param ", Quote(name), " is not UTF-8");
    }
  }
  return Parameters(std::move(given));
}

absl::StatusOr<Parameters> Parameters::OfObject(absl::string_view what, absl::string_view json) {
  const nlohmann::json object = ShallowJson(json);
  if (!object.is_object()) return BadParameter(what, json, "a JSON object of at most 3 levels");
  return Parameters(MembersOf(object));
}

absl::StatusOr<std::vector<Parameters>> Parameters::OfList(absl::string_view what,
                                                           absl::string_view json) {
  const nlohmann::json list = ShallowJson(json);
  if (!list.is_array() || !std::ranges::all_of(list, &nlohmann::json::is_object)) {
    return BadParameter(what, json, "a JSON list of objects");
  }
  return ToVector(list, [](const nlohmann::json& object) { return Parameters(MembersOf(object)); });
}

Parameters Parameters::Over(const Parameters& others) const {
  http::Form both = given_;
  both.insert(both.end(), others.given_.begin(), others.given_.end());
  return Parameters(std::move(both));
}

std::string Parameters::Text(absl::string_view name, absl::string_view other_name) const {
  for (const auto& [key, value] : given_) {
    if (!key.empty() && (key == name || key == other_name) && !value.empty()) return value;
  }
  return "";
}

absl::Status Parameters::Require(absl::string_view name) const {
  if (Has(name)) return absl::OkStatus();
  return Error(reasons::kInvalidField, "Param '", name, "' is required.");
}

absl::StatusOr<std::optional<double>> Parameters::Number(absl::string_view name) const {
  if (!Has(name)) return std::nullopt;
  if (double number = 0; absl::SimpleAtod(Text(name), &number)) return number;
  return BadParameter(name, Text(name), "a number");
}

absl::StatusOr<std::optional<int64_t>> Parameters::Integer(absl::string_view name) const {
  if (!Has(name)) return std::nullopt;
  if (int64_t number = 0; absl::SimpleAtoi(Text(name), &number)) return number;
  return BadParameter(name, Text(name), "a whole number");
}

absl::StatusOr<std::optional<bool>> Parameters::Flag(absl::string_view name,
                                                     absl::string_view other_name) const {
  const std::string text = Text(name, other_name);
  if (text.empty()) return std::nullopt;
  if (bool flag = false; absl::SimpleAtob(text, &flag)) return flag;
  return BadParameter(name, text, "true or false");
}

absl::StatusOr<registry::Metadata> Parameters::Metadata() const {
  const std::string text = Text("metadata");
  registry::Metadata metadata;
  if (absl::StartsWith(absl::StripLeadingAsciiWhitespace(text), "{")) {
    ASSIGN_OR_RETURN(const Parameters object, OfObject("metadata", text));
    for (const auto& [key, value] : object.given_) metadata[key] = value;
    return metadata;
  }
  for (const absl::string_view pair : absl::StrSplit(text, ',', absl::SkipWhitespace())) {
    const std::vector<absl::string_view> sides = absl::StrSplit(pair, absl::MaxSplits('=', 1));
    if (sides.size() != 2) return BadParameter("metadata", text, "a JSON object or k=v,k=v");
    metadata[std::string(absl::StripAsciiWhitespace(sides[0]))] = std::string(sides[1]);
  }
  return metadata;
}

absl::StatusOr<v1::Instance::Overlay> Parameters::InstanceFields() const {
  ASSIGN_OR_RETURN(const std::optional<double> weight, Number("weight"));
  ASSIGN_OR_RETURN(const std::optional<bool> enabled, Flag("enabled", "enable"));
  v1::Instance::Overlay fields;
  if (weight) fields.set_weight(*weight);
  if (enabled) fields.set_enabled(*enabled);
  ASSIGN_OR_RETURN(*fields.mutable_metadata(), Metadata());
  return fields;
}

absl::StatusOr<ResourceName> Parameters::Service(const Id& environment) const {
  RETURN_IF_ERROR(Require("serviceName"));
  const std::string name = Text("serviceName");
  const std::vector<std::string> halves = absl::StrSplit(name, absl::MaxSplits("@@", 1));
  if (std::ranges::any_of(halves, &std::string::empty)) {
    return BadParameter("serviceName", name, "SERVICE or GROUP@@SERVICE");
  }
  return registry::ServiceName(environment, Text("namespaceId"),
                               halves.size() == 2 ? halves.front() : Text("groupName"),
                               halves.back());
}

absl::StatusOr<registry::InstanceAddress> Parameters::Address() const {
  RETURN_IF_ERROR(Require("ip"));
  RETURN_IF_ERROR(Require("port"));
  ASSIGN_OR_RETURN(const std::optional<int64_t> port, Integer("port"));
  return registry::InstanceAddress::From(Text("ip"), port.value_or(0),
                                         Text("clusterName", "cluster"));
}

absl::StatusOr<ResourceName> Parameters::Instance(const Id& environment) const {
  ASSIGN_OR_RETURN(const ResourceName service, Service(environment));
  ASSIGN_OR_RETURN(const registry::InstanceAddress address, Address());
  return address.In(service);
}

}  // namespace serin::config::nacos_api
