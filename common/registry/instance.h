#pragma once

#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"

#include "serin/v1/registry.pb.h"

// The rules for an instance's two layers.
namespace serin::registry {

using Metadata = google::protobuf::Map<std::string, std::string>;

inline constexpr double kMostWeight = 10'000;

// The one judge of each: INVALID_FIELD or LIMIT_EXCEEDED.
absl::Status CheckMetadata(const Metadata& metadata);
absl::Status CheckRegistration(const v1::Instance::Registration& registration);
absl::Status CheckOverlay(const v1::Instance::Overlay& overlay);

// For a checked registration that lives by heartbeats.
absl::Duration UnhealthyAfter(const v1::Instance::Registration& registration);
absl::Duration RemoveAfter(const v1::Instance::Registration& registration);

v1::Instance::Overlay Edited(v1::Instance::Overlay overlay, const v1::OverlayEdit& edit);

// Sets the weight, enabled and metadata of `instance` from its registration and overlay.
void MergeLayers(v1::Instance& instance);

}  // namespace serin::registry
