#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"

#include "serin/internal/v1/registry.pb.h"
#include "serin/v1/registry.pb.h"

// Validates and combines an instance's two layers: its own registration, and operators' overlay.
namespace serin::registry {

using Metadata = google::protobuf::Map<std::string, std::string>;

inline constexpr double kMostWeight = 10'000;

// INVALID_FIELD unless `number` is from 0 to `most`, which NaN is not.
absl::Status CheckWithin(absl::string_view what, double number, double most);

// The only validators of these. They give INVALID_FIELD or LIMIT_EXCEEDED.
absl::Status CheckMetadata(const Metadata& metadata);
absl::Status CheckIdentity(const std::string& identity);
absl::Status CheckRegistration(const v1::Instance::Registration& registration);
absl::Status CheckOverlay(const v1::Instance::Overlay& overlay);

inline bool IsPersistent(const v1::Instance::Registration& registration) {
  return registration.lifetime() == v1::Instance::LIFETIME_PERSISTENT;
}

// Whether the instance has the label that `split` selects.
bool HasLabel(const v1::Instance& instance, const v1::Service::Split& split);

// For a checked registration that lives by heartbeats.
absl::Duration UnhealthyAfter(const v1::Instance::Registration& registration);
absl::Duration RemoveAfter(const v1::Instance::Registration& registration);

v1::Instance::Overlay Edited(v1::Instance::Overlay overlay, const v1::OverlayEdit& edit);

// The instance that a registration and an overlay make, without its name, time and etag.
// `laid_over` may be null.
v1::Instance WithOverlay(const internal::v1::RegisteredInstance& stored,
                         const v1::Instance::Overlay* laid_over);

}  // namespace serin::registry
