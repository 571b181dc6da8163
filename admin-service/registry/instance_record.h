#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "absl/status/status.h"
#include "absl/time/time.h"

#include "common/model/resource_name.h"
#include "serin/internal/v1/registry.pb.h"

namespace serin::admin {

// Names the stream that keeps an instance registered, and the config replica that has it. Empty for
// an instance that is persistent or sends heartbeats.
struct StreamRef {
  bool operator==(const StreamRef&) const = default;

  std::string claim;
  int64_t attempt = 0;
  std::string replica_id;
};

// All that is stored about one address of a service, and the rules for changing it. It may have an
// instance, an operator's overlay, both or neither.
struct InstanceRecord {
  using Registration = internal::v1::InstanceOperation::Register;

  // Replaces the instance, but refuses an ephemeral one over a persistent one, and an earlier
  // attempt of the same claim. Drops the overlay if it was made for another identity, and the
  // instance's own update unless its stream has only moved.
  absl::Status Register(const ResourceName& name, const Registration& request, StreamRef from);
  // The instance's change to its own registration. Its metadata is laid over the registered keys.
  // A refused update changes nothing.
  absl::Status Update(const ResourceName& name, const v1::Instance::Overlay& fields);
  // If the request has an identity, an instance with a different one is left alone.
  void Deregister(const internal::v1::InstanceOperation::Deregister& request);
  // Removes the instance only if `stream` is still the one that keeps it registered.
  void Disconnect(const StreamRef& stream);
  // The overlay stays, for the instance may come back.
  void RemoveInstance();

  // Needs an instance. A refused edit changes nothing.
  absl::Status EditOverlay(const v1::OverlayEdit& edit);

  bool is_persistent() const;
  // Both need an instance.
  std::string Etag() const;
  v1::Instance Show(const ResourceName& service) const;

  int64_t service_id = 0;
  std::optional<internal::v1::RegisteredInstance> instance;
  StreamRef stream_ref;
  // Whose quota the instance counts against.
  std::string registrant;
  absl::Time register_time;
  std::optional<v1::Instance::Overlay> overlay;
  std::string overlay_identity;
};

}  // namespace serin::admin
