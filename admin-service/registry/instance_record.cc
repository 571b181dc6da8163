#include "admin-service/registry/instance_record.h"

#include <utility>

#include "absl/strings/escaping.h"

#include "admin-service/core/conventions.h"
#include "common/base/crypto.h"
#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/model/registry/bytes.h"
#include "common/model/registry/instance.h"
#include "common/model/registry/names.h"

namespace serin::admin {
namespace {

// Whether a stream says again what it had registered, as its client does after a lost reply or when
// its replica has gone. Another stream at the same replica is taken for another process.
bool RepeatsRegistration(const v1::Instance::Registration& had, const StreamRef& held_by,
                         const v1::Instance::Registration& given, const StreamRef& from) {
  return !from.claim.empty() &&
         (from.claim == held_by.claim || from.replica_id != held_by.replica_id) &&
         registry::StableBytes(given) == registry::StableBytes(had);
}

}  // namespace

absl::Status InstanceRecord::Register(const ResourceName& name, const Registration& request,
                                      StreamRef from) {
  const v1::Instance::Registration& registration = request.registration();
  const bool persistent = registry::IsPersistent(registration);
  if (is_persistent() && !persistent) {
    return Error(reasons::kAlreadyExists, Describe(name),
                 " is persistent; remove it before registering an ephemeral one");
  }
  if (!from.claim.empty() && from.claim == stream_ref.claim && from.attempt < stream_ref.attempt) {
    return Error(reasons::kNotRegistered, "a later attempt has registered ", Describe(name));
  }
  const bool healthy = is_persistent() ? instance->healthy() : !persistent || !request.unhealthy();
  if (!instance) instance.emplace();
  instance->set_id(name.instance.str());
  if (!instance->has_before_update() ||
      !RepeatsRegistration(instance->before_update(), stream_ref, registration, from)) {
    *instance->mutable_registration() = registration;
    instance->clear_before_update();
  }
  instance->set_healthy(healthy);
  stream_ref = std::move(from);
  if (overlay_identity != registration.identity()) overlay.reset();
  return absl::OkStatus();
}

absl::Status InstanceRecord::Update(const ResourceName& name, const v1::Instance::Overlay& fields) {
  if (!instance) return registry::InstanceNotRegistered(name);
  if (is_persistent() && registrant.empty() && !instance->imported()) {
    return Error(reasons::kPermissionDenied, Describe(name),
                 " was added by an operator, so changing it takes a Serin token");
  }
  const v1::Instance::Registration registered =
      instance->has_before_update() ? instance->before_update() : instance->registration();
  v1::Instance::Registration updated = instance->registration();
  if (fields.has_weight()) updated.set_weight(fields.weight());
  if (fields.has_enabled()) updated.set_enabled(fields.enabled());
  if (!fields.metadata().empty()) {
    *updated.mutable_metadata() = registered.metadata();
    for (const auto& [key, value] : fields.metadata()) (*updated.mutable_metadata())[key] = value;
  }
  RETURN_IF_ERROR(registry::CheckRegistration(updated));
  *instance->mutable_before_update() = registered;
  *instance->mutable_registration() = std::move(updated);
  return absl::OkStatus();
}

void InstanceRecord::Deregister(const internal::v1::InstanceOperation::Deregister& request) {
  if (!instance || request.persistent() != is_persistent()) return;
  const std::string& identity = request.identity();
  if (identity.empty() || identity == instance->registration().identity()) RemoveInstance();
}

void InstanceRecord::Disconnect(const StreamRef& stream) {
  if (!stream.claim.empty() && stream == stream_ref) RemoveInstance();
}

void InstanceRecord::RemoveInstance() {
  instance.reset();
  stream_ref = {};
}

absl::Status InstanceRecord::EditOverlay(const v1::OverlayEdit& edit) {
  v1::Instance::Overlay edited = registry::Edited(overlay.value_or(v1::Instance::Overlay()), edit);
  RETURN_IF_ERROR(registry::CheckOverlay(edited));
  overlay_identity = instance.value().registration().identity();
  overlay = edited.ByteSizeLong() == 0 ? std::nullopt : std::optional(std::move(edited));
  return absl::OkStatus();
}

bool InstanceRecord::is_persistent() const {
  return instance && registry::IsPersistent(instance->registration());
}

std::string InstanceRecord::Etag() const {
  constexpr size_t kBytes = 8;
  const std::string digest =
      crypto::Sha256(crypto::Sha256(instance.value().registration().identity()) +
                     (overlay ? registry::StableBytes(*overlay) : ""));
  return absl::BytesToHexString(digest.substr(0, kBytes));
}

v1::Instance InstanceRecord::Show(const ResourceName& service) const {
  v1::Instance shown = registry::WithOverlay(instance.value(), overlay ? &*overlay : nullptr);
  ResourceName name = service;
  name.instance = Id(instance->id());
  shown.set_name(name.str());
  *shown.mutable_register_time() = ToTimestamp(register_time);
  shown.set_etag(Etag());
  return shown;
}

}  // namespace serin::admin
