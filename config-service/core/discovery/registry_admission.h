#pragma once

#include <functional>
#include <optional>

#include "absl/status/statusor.h"

#include "common/model/resolution/ip_address.h"
#include "common/model/resource_name.h"
#include "config-service/core/replica/state.h"
#include "serin/internal/v1/registry.pb.h"

// Who may read the registry, and write to a service.
namespace serin::config {

// Who is calling the registry.
struct Caller {
  // May be empty.
  Id app;
  // Whether the call shows that it knows an access key's secret.
  std::function<bool(absl::string_view secret)> proves;
  // Where the call came from, whatever it claims.
  std::optional<IpAddress> address;
  // Set for Nacos's clients, which alone can have a Nacos user's permissions.
  std::optional<NacosClaim> nacos;
};

// As whose client a caller may write to a service.
struct Writer {
  // May be empty.
  Id app;
  bool has_access_key = false;
  bool is_nacos_user = false;
};

// Both give ACCESS_KEY_NEEDED. To list services, `service` has only a tenant and a group.
absl::Status AdmitRegistryReader(const State& state, const Caller& caller,
                                 const ResourceName& service);
// `stored` is null for a service that is new.
absl::StatusOr<Writer> AdmitRegistryWriter(const State& state, const Caller& caller,
                                           const ResourceName& service, const v1::Service* stored);

// Tells the admin service who registers, for it to decide whose service and quota that is.
void NoteRegistrant(const Caller& caller, const Writer& writer,
                    internal::v1::InstanceOperation::Register& request);

}  // namespace serin::config
