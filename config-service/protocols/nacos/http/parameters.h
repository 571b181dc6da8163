#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"

#include "common/model/registry/instance.h"
#include "common/model/registry/names.h"
#include "common/net/http/message.h"
#include "common/net/http/target.h"

namespace serin::config::nacos_api {

// A request's parameters, all UTF-8. As in Nacos, an empty one counts as not given.
class Parameters {
 public:
  // From the query, and then from a form in the body.
  static absl::StatusOr<Parameters> Of(const http::Request& request);
  // From a JSON object whose members stand for parameters, such as a beat. `what` names it.
  static absl::StatusOr<Parameters> OfObject(absl::string_view what, absl::string_view json);
  static absl::StatusOr<std::vector<Parameters>> OfList(absl::string_view what,
                                                        absl::string_view json);

  explicit Parameters(http::Form given) : given_(std::move(given)) {}
  // These, and those of `others` where these are silent.
  Parameters Over(const Parameters& others) const;

  // `other_name` is what some clients call it.
  std::string Text(absl::string_view name, absl::string_view other_name = "") const;
  bool Has(absl::string_view name) const { return !Text(name).empty(); }
  absl::Status Require(absl::string_view name) const;

  absl::StatusOr<std::optional<double>> Number(absl::string_view name) const;
  absl::StatusOr<std::optional<int64_t>> Integer(absl::string_view name) const;
  absl::StatusOr<std::optional<bool>> Flag(absl::string_view name,
                                           absl::string_view other_name = "") const;
  // `metadata`, as a JSON object or as `k=v,k=v`.
  absl::StatusOr<registry::Metadata> Metadata() const;

  // Those of `weight`, `enabled` and `metadata` that are given.
  absl::StatusOr<v1::Instance::Overlay> InstanceFields() const;
  // From `namespaceId`, `groupName` and `serviceName`, which may be `group@@service`.
  absl::StatusOr<ResourceName> Service(const Id& environment) const;
  // From `ip`, `port` and `clusterName`.
  absl::StatusOr<registry::InstanceAddress> Address() const;
  absl::StatusOr<ResourceName> Instance(const Id& environment) const;

 private:
  http::Form given_;
};

}  // namespace serin::config::nacos_api
