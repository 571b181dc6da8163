#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

#include "common/model/resolution/ip_address.h"
#include "common/model/resource_name.h"
#include "common/net/server/slow_readers.h"
#include "config-service/core/delivery/hub.h"
#include "config-service/core/discovery/burst_merger.h"
#include "config-service/core/discovery/forwarder.h"
#include "config-service/core/discovery/registry_admission.h"
#include "config-service/core/discovery/registry_processors.h"

namespace serin::config {

// The registry's rules at a config replica, which every protocol is an adapter over. Thread-safe,
// and never blocks. Wait at `gate()` before a call, or it may be answered from an empty replica.
class Discovery {
 public:
  struct Listed {
    // Notes that a client has yet to take `encoding`, which is of the listing. It may be
    // disconnected once the listing is out of date.
    net::SlowReaders::Reading Sending(absl::string_view encoding,
                                      net::SlowReaders::Disconnect disconnect) const {
      const auto is_current = [weak = std::weak_ptr(listing)] { return !weak.expired(); };
      return slow_readers->Add({encoding.data(), encoding.size(), is_current},
                               std::move(disconnect));
    }

    std::shared_ptr<const Listing> listing;
    int64_t revision = 0;
    net::SlowReaders* slow_readers = nullptr;
  };

  // `configuration` has the access keys. All that is given must outlive this.
  Discovery(const Replica& configuration, const rpc::Channel& admin, std::string replica_id,
            net::SlowReaders& slow_readers);

  // The names are those of common/model/registry/names.h, in this environment. Only List falls back
  // to a service in another letter case.
  absl::StatusOr<Listed> List(const Caller& caller, const ResourceName& service,
                              const Selection& selection) const;
  // For the heartbeat and persistent lifetimes. Both call `done` once, perhaps before returning.
  void Register(const Caller& caller, const ResourceName& instance,
                internal::v1::InstanceOperation::Register request, Forwarder::Done done);
  void Deregister(const Caller& caller, const ResourceName& instance, const std::string& identity,
                  bool persistent, Forwarder::Done done);
  // An instance's change to its own registration. NOT_FOUND if it is not registered.
  void Update(const Caller& caller, const ResourceName& instance, v1::Instance::Overlay fields,
              Forwarder::Done done);
  // Both give NOT_FOUND if the instance is not registered. Find checks no access key.
  absl::StatusOr<SharedInstance> Heartbeat(const Caller& caller, const ResourceName& instance);
  absl::StatusOr<SharedInstance> Find(const ResourceName& instance) const;
  // The ids of the services in a group of a tenant, in order.
  absl::StatusOr<std::vector<std::string>> ServicesIn(const Caller& caller,
                                                      const ResourceName& group) const;

  // Reading takes the keys of the caller's own app, and writing those of the service's. Both give
  // ACCESS_KEY_NEEDED. Only the admin service knows whose a new service is, so it checks that
  // again.
  absl::Status AdmitReader(const Caller& caller, const ResourceName& service) const;
  absl::StatusOr<Writer> AdmitWriter(const Caller& caller, const ResourceName& service) const;

  const Id& environment() const { return replica_.environment(); }
  RegistryReplica& replica() { return replica_; }
  FreshnessGate& gate() { return gate_; }
  Forwarder& forwarder() { return forwarder_; }
  // Subscribers watch a ServiceKey there, and holders an InstanceKey. Each wakes for any spelling.
  Hub& subscribers() { return subscribers_; }
  Hub& holders() { return holders_; }

  // For changes to the registry, and to the access keys.
  void Wake(const Topics& changed);

 private:
  // A name as its service spells it. For a new service, the name as given and no settings.
  struct Named {
    ResourceName name;
    std::shared_ptr<const ServiceSettings> settings;
  };

  Named FindService(const ResourceName& name) const;
  // The instance's key, and the instance or null.
  std::pair<std::string, SharedInstance> Locate(const ResourceName& instance) const;
  // Nacos users' permissions tell letter case apart, so this needs the spelling of what is read.
  absl::Status AdmitReaderOf(const Caller& caller, const ResourceName& spelled) const;
  void Submit(const Caller& caller, const ResourceName& instance,
              internal::v1::InstanceOperation operation, Forwarder::Done done);

  const Replica& configuration_;
  net::SlowReaders& slow_readers_;
  RegistryReplica replica_;
  Hub subscribers_;
  Hub holders_;
  FreshnessGate gate_;
  Forwarder forwarder_;
  BurstMerger merger_;
};

}  // namespace serin::config
