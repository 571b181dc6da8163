#include "config-service/protocols/nacos/http/registration.h"

#include <optional>

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/api/time.h"
#include "config-service/protocols/nacos/identity.h"

namespace serin::config::nacos_api {
namespace {

constexpr const char* kBeatIntervalKey = "preserved.heart.beat.interval";
constexpr const char* kUnhealthyAfterKey = "preserved.heart.beat.timeout";
constexpr const char* kRemoveAfterKey = "preserved.ip.delete.timeout";
constexpr absl::Duration kShortestBeatInterval = absl::Milliseconds(100);

Parameters MetadataOf(const v1::Instance::Registration& registration) {
  return Parameters({registration.metadata().begin(), registration.metadata().end()});
}

absl::Status ReadTimes(v1::Instance::Registration& registration) {
  const Parameters metadata = MetadataOf(registration);
  RETURN_IF_ERROR(metadata.Integer(kBeatIntervalKey).status());
  ASSIGN_OR_RETURN(const std::optional<int64_t> unhealthy, metadata.Integer(kUnhealthyAfterKey));
  ASSIGN_OR_RETURN(const std::optional<int64_t> removed, metadata.Integer(kRemoveAfterKey));
  if (unhealthy) {
    *registration.mutable_unhealthy_after() = rpc::ToProto(absl::Milliseconds(*unhealthy));
  }
  if (removed) *registration.mutable_remove_after() = rpc::ToProto(absl::Milliseconds(*removed));
  const absl::Duration interval = BeatInterval(registration);
  if (interval >= kShortestBeatInterval && interval <= registry::UnhealthyAfter(registration)) {
    return absl::OkStatus();
  }
  return Error(reasons::kInvalidField, kBeatIntervalKey, " is ",
               absl::ToInt64Milliseconds(interval), " ms, but must be at least ",
               absl::ToInt64Milliseconds(kShortestBeatInterval), " and no more than ",
               kUnhealthyAfterKey, " and ", kRemoveAfterKey);
}

}  // namespace

absl::StatusOr<internal::v1::InstanceOperation::Register> RegistrationIn(
    const Parameters& parameters) {
  ASSIGN_OR_RETURN(const std::optional<double> weight, parameters.Number("weight"));
  ASSIGN_OR_RETURN(const std::optional<bool> enabled, parameters.Flag("enabled", "enable"));
  ASSIGN_OR_RETURN(const std::optional<bool> healthy, parameters.Flag("healthy"));
  ASSIGN_OR_RETURN(const std::optional<bool> ephemeral, parameters.Flag("ephemeral"));
  internal::v1::InstanceOperation::Register operation;
  operation.set_unhealthy(!healthy.value_or(true));
  v1::Instance::Registration& registration = *operation.mutable_registration();
  if (weight) registration.set_weight(*weight);
  if (enabled) registration.set_enabled(*enabled);
  ASSIGN_OR_RETURN(*registration.mutable_metadata(), parameters.Metadata());
  registration.set_identity(IdentityIn(registration.metadata()));
  if (ephemeral.value_or(true)) {
    registration.set_lifetime(v1::Instance::LIFETIME_HEARTBEAT);
    RETURN_IF_ERROR(ReadTimes(registration));
  } else {
    registration.set_lifetime(v1::Instance::LIFETIME_PERSISTENT);
  }
  return operation;
}

absl::Duration BeatInterval(const v1::Instance::Registration& registration) {
  const std::optional<int64_t> given =
      MetadataOf(registration).Integer(kBeatIntervalKey).value_or(std::nullopt);
  return given ? absl::Milliseconds(*given) : kUsualBeatInterval;
}

}  // namespace serin::config::nacos_api
