#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/registry/instance_store.h"
#include "admin-service/registry/quotas.h"

namespace serin::admin {

// Registers and removes many instances in memory, and then stores them all at once.
class Registrar {
 public:
  // `keys` are those of all the instances that will be touched, and `registrants` all who will
  // register any: by default an operator. `registry` must outlive it.
  static absl::StatusOr<Registrar> Load(const LockedRegistry& registry,
                                        const std::vector<std::string>& keys,
                                        const std::set<std::string>& registrants = {""});

  // Creates the service if there is none. Returns the refusal, if any, as its value: an error
  // means that the transaction is lost.
  absl::StatusOr<std::optional<absl::Status>> Register(const ResourceName& name,
                                                       const InstanceRecord::Registration& request,
                                                       StreamRef from);

  InstanceRecord& record(const std::string& key) { return records_.at(key); }
  const InstanceRecords& records() const { return records_; }
  absl::Status Save() const { return SaveInstanceRecords(*registry_, before_, records_); }

 private:
  Registrar(const LockedRegistry& registry, const InstanceRecords& records)
      : registry_(&registry), before_(records), records_(records) {}

  // These refuse with ACCESS_KEY_NEEDED or LIMIT_EXCEEDED.
  absl::Status AdmitAndCharge(const ResourceName& name, const InstanceRecord::Registration& request,
                              InstanceRecord& wanted);
  absl::Status AddService(const ResourceName& name, const InstanceRecord::Registration& request);
  absl::Status Admit(const InstanceRecord::Registration& request, const v1::Service& service);

  const LockedRegistry* registry_;
  InstanceRecords before_;
  InstanceRecords records_;
  std::map<std::string, StoredService> services_;
  Quotas quotas_;
  // Whether an app accepts registrants without its access key, cached by the app's key.
  std::map<std::string, bool> is_open_;
};

}  // namespace serin::admin
