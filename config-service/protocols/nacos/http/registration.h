#pragma once

#include "absl/status/statusor.h"
#include "absl/time/time.h"

#include "config-service/protocols/nacos/http/parameters.h"

namespace serin::config::nacos_api {

inline constexpr absl::Duration kUsualBeatInterval = absl::Seconds(5);

// What a registration's or a beat's parameters say of the instance. Its times and its identity are
// in its metadata, since Nacos's clients can send nothing else.
absl::StatusOr<internal::v1::InstanceOperation::Register> RegistrationIn(
    const Parameters& parameters);

// How often an instance that registered with this should beat.
absl::Duration BeatInterval(const v1::Instance::Registration& registration);

}  // namespace serin::config::nacos_api
