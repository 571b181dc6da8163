#pragma once

#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/registry/instance_store.h"
#include "admin-service/registry/quotas.h"
#include "admin-service/registry/registrant_admission.h"

namespace serin::admin {

// Registers and removes many instances in memory, and then stores them all at once.
class Registrar {
 public:
  // Every instance that will be touched is in `names` or `keys`. `registrants` are all who will
  // register any: by default an operator. `registry` must outlive it.
  static absl::StatusOr<Registrar> Load(const LockedRegistry& registry,
                                        const std::vector<ResourceName>& names,
                                        std::vector<std::string> keys = {},
                                        const std::set<std::string>& registrants = {""});

  // Creates the service if there is none. Returns the refusal, if any, as its value: an error
  // means that the transaction is lost.
  absl::StatusOr<std::optional<absl::Status>> Register(const ResourceName& name,
                                                       const InstanceRecord::Registration& request,
                                                       StreamRef from);

  // Null if there is no such service.
  InstanceRecord* Find(const ResourceName& name);
  InstanceRecord& record(const std::string& key) { return records_.at(key); }
  const InstanceRecords& records() const { return records_; }
  absl::Status Save() const { return SaveInstanceRecords(*registry_, before_, records_); }

 private:
  Registrar(const LockedRegistry& registry, StoredServices services, const InstanceRecords& records,
            Quotas quotas)
      : registry_(&registry),
        services_(std::move(services)),
        before_(records),
        records_(records),
        quotas_(std::move(quotas)),
        admission_(registry) {}

  // These refuse with ACCESS_KEY_NEEDED or LIMIT_EXCEEDED.
  absl::StatusOr<const StoredService*> FindOrAddService(
      const ResourceName& name, const InstanceRecord::Registration& request);
  absl::Status AdmitAndCharge(const StoredService& service, const std::string& key,
                              const InstanceRecord::Registration& request, InstanceRecord& wanted);

  // The key of the instance's record, which is made if the service is new.
  std::string KeyOfRecord(const StoredService& service, const ResourceName& name);

  const LockedRegistry* registry_;
  StoredServices services_;
  InstanceRecords before_;
  InstanceRecords records_;
  Quotas quotas_;
  RegistrantAdmission admission_;
};

}  // namespace serin::admin
