#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"

#include "admin-service/registry/slot_store.h"

namespace serin::admin {

// Registers and removes many instances in memory, and then stores them all at once.
class Registrar {
 public:
  // `keys` are those of all the instances that will be touched. `registry` must outlive it.
  static absl::StatusOr<Registrar> Load(const LockedRegistry& registry,
                                        const std::vector<std::string>& keys);

  // Creates the service if there is none. Returns the refusal, if any, as its value: an error
  // means that the transaction is lost.
  absl::StatusOr<std::optional<absl::Status>> Register(const ResourceName& name,
                                                       const Slot::Registration& request,
                                                       Holder from);

  Slot& slot(const std::string& key) { return slots_.at(key); }
  const Slots& slots() const { return slots_; }
  absl::Status Save() const { return SaveSlots(*registry_, before_, slots_); }

 private:
  Registrar(const LockedRegistry& registry, const Slots& slots,
            std::map<std::string, StoredService> services)
      : registry_(&registry), before_(slots), slots_(slots), services_(std::move(services)) {}

  absl::Status AddService(const ResourceName& name, const std::string& client_app);

  const LockedRegistry* registry_;
  Slots before_;
  Slots slots_;
  std::map<std::string, StoredService> services_;
  // Counted when the first one is to be added.
  std::optional<size_t> service_count_;
};

}  // namespace serin::admin
