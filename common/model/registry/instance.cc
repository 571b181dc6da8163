#include "common/model/registry/instance.h"

#include <algorithm>

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/api/time.h"
#include "common/model/limits.h"
#include "common/model/registry/names.h"

namespace serin::registry {
namespace {

constexpr absl::Duration kDefaultUnhealthyAfter = absl::Seconds(15);
constexpr absl::Duration kDefaultRemoveAfter = absl::Seconds(30);

absl::Status CheckWeight(double weight) { return CheckWithin("the weight", weight, kMostWeight); }

}  // namespace

absl::Status CheckWithin(absl::string_view what, double number, double most) {
  if (number >= 0 && number <= most) return absl::OkStatus();
  return Error(reasons::kInvalidField, what, " is ", number, ", but must be from 0 to ", most);
}

absl::Status CheckMetadata(const Metadata& metadata) {
  size_t bytes = 0;
  for (const auto& [key, value] : metadata) {
    if (key.empty()) return Error(reasons::kInvalidField, "a key of the metadata is empty");
    bytes += key.size() + value.size();
  }
  RETURN_IF_ERROR(limits::CheckCount("keys of metadata", metadata.size(), limits::kMetadataKeys));
  return limits::CheckCount("bytes of metadata", bytes, limits::kMetadataBytes);
}

absl::Status CheckIdentity(const std::string& identity) {
  return limits::CheckLength("the identity", identity, limits::kTermBytes);
}

absl::Status CheckRegistration(const v1::Instance::Registration& registration) {
  RETURN_IF_ERROR(CheckWeight(registration.weight()));
  RETURN_IF_ERROR(CheckMetadata(registration.metadata()));
  RETURN_IF_ERROR(CheckIdentity(registration.identity()));
  if (UnhealthyAfter(registration) < absl::Seconds(1) ||
      RemoveAfter(registration) > absl::Hours(1) ||
      RemoveAfter(registration) < UnhealthyAfter(registration)) {
    return Error(reasons::kInvalidField,
                 "the times without a heartbeat must be from 1 second to 1 hour, and an instance "
                 "cannot be removed before it is unhealthy");
  }
  return absl::OkStatus();
}

absl::Status CheckOverlay(const v1::Instance::Overlay& overlay) {
  RETURN_IF_ERROR(CheckWeight(overlay.weight()));
  return CheckMetadata(overlay.metadata());
}

bool HasLabel(const v1::Instance& instance, const v1::Service::Split& split) {
  const auto found = instance.metadata().find(split.key());
  return found != instance.metadata().end() && found->second == split.value();
}

// Where only one of the two times is given, the other's default is adjusted to fit it.
absl::Duration UnhealthyAfter(const v1::Instance::Registration& registration) {
  if (registration.has_unhealthy_after()) return rpc::FromProto(registration.unhealthy_after());
  if (!registration.has_remove_after()) return kDefaultUnhealthyAfter;
  return std::min(kDefaultUnhealthyAfter, rpc::FromProto(registration.remove_after()));
}

absl::Duration RemoveAfter(const v1::Instance::Registration& registration) {
  if (registration.has_remove_after()) return rpc::FromProto(registration.remove_after());
  return std::max(kDefaultRemoveAfter, UnhealthyAfter(registration));
}

v1::Instance::Overlay Edited(v1::Instance::Overlay overlay, const v1::OverlayEdit& edit) {
  if (edit.clear()) overlay.Clear();
  if (edit.clear_weight()) overlay.clear_weight();
  if (edit.clear_enabled()) overlay.clear_enabled();
  if (edit.clear_metadata()) overlay.clear_metadata();
  for (const std::string& key : edit.clear_keys()) overlay.mutable_metadata()->erase(key);
  overlay.MergeFrom(edit.set());
  overlay.DiscardUnknownFields();
  return overlay;
}

v1::Instance WithOverlay(const internal::v1::RegisteredInstance& stored,
                         const v1::Instance::Overlay* laid_over) {
  v1::Instance instance;
  if (const auto address = InstanceAddress::Parse(stored.id()); address.ok()) {
    instance.set_ip(address->ip);
    instance.set_port(address->port);
    instance.set_cluster(address->cluster.str());
  }
  instance.set_healthy(stored.healthy());
  *instance.mutable_registration() = stored.registration();
  if (laid_over != nullptr) *instance.mutable_overlay() = *laid_over;

  const v1::Instance::Registration& registered = instance.registration();
  const v1::Instance::Overlay& overlay = instance.overlay();
  const double own_weight = registered.has_weight() ? registered.weight() : 1;
  const bool own_enabled = !registered.has_enabled() || registered.enabled();
  instance.set_weight(overlay.has_weight() ? overlay.weight() : own_weight);
  instance.set_enabled(overlay.has_enabled() ? overlay.enabled() : own_enabled);
  *instance.mutable_metadata() = registered.metadata();
  for (const auto& [key, value] : overlay.metadata()) (*instance.mutable_metadata())[key] = value;
  return instance;
}

}  // namespace serin::registry
