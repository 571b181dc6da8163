#include "config-service/core/discovery/discovery.h"

#include <tuple>
#include <utility>

#include "absl/time/clock.h"

#include "common/base/error.h"
#include "common/model/registry/names.h"

namespace serin::config {
namespace {

// Long enough for another admin replica to take over.
constexpr absl::Duration kOperationPatience = absl::Seconds(8);

}  // namespace

Discovery::Discovery(const Replica& configuration, const rpc::Channel& admin,
                     std::string replica_id, net::SlowReaders& slow_readers)
    : configuration_(configuration),
      slow_readers_(slow_readers),
      replica_(configuration.environment(), RegistryProcessors()),
      gate_(replica_),
      forwarder_(admin, configuration.environment(), std::move(replica_id), gate_),
      merger_(subscribers_) {}

Discovery::Named Discovery::FindService(const ResourceName& name) const {
  return replica_.Read([&name](const RegistryState& state) {
    const auto* entry = state.index.Find(name, registry::Match::kExact);
    if (entry == nullptr) return Named{name};
    return Named{entry->Respelled(name), state.Service(entry->key).settings()};
  });
}

absl::Status Discovery::AdmitReaderOf(const Caller& caller, const ResourceName& spelled) const {
  // Without the keys, everybody would be let in.
  if (!configuration_.revision()) return FreshnessGate::NotLoaded();
  return configuration_.Read(
      [&](const State& state) { return AdmitRegistryReader(state, caller, spelled); });
}

absl::Status Discovery::AdmitReader(const Caller& caller, const ResourceName& service) const {
  return AdmitReaderOf(caller, FindService(service).name);
}

absl::StatusOr<Writer> Discovery::AdmitWriter(const Caller& caller,
                                              const ResourceName& service) const {
  if (!configuration_.revision()) return FreshnessGate::NotLoaded();
  const Named named = FindService(service);
  return configuration_.Read([&](const State& state) {
    return AdmitRegistryWriter(state, caller, named.name,
                               named.settings ? &named.settings->service : nullptr);
  });
}

absl::StatusOr<Discovery::Listed> Discovery::List(const Caller& caller, const ResourceName& service,
                                                  const Selection& selection) const {
  auto [name, roster, revision] = replica_.Read([&service](const RegistryState& state) {
    const auto* entry = state.index.Find(service, registry::Match::kOrOtherCase);
    return std::tuple(entry == nullptr ? service : entry->Respelled(service),
                      state.Service(entry == nullptr ? "" : entry->key).roster(), state.revision);
  });
  if (!AdmitReaderOf(caller, name).ok()) {
    // To a caller who may read only the spelling that it asked for, there is no such service.
    RETURN_IF_ERROR(AdmitReaderOf(caller, service));
    roster = ServiceState().roster();
  }
  return Listed{roster->List(selection), revision, &slow_readers_};
}

void Discovery::Register(const Caller& caller, const ResourceName& instance,
                         internal::v1::InstanceOperation::Register request, Forwarder::Done done) {
  if (const absl::Status bad = registry::CheckRegistration(request.registration()); !bad.ok()) {
    done(bad);
    return;
  }
  internal::v1::InstanceOperation operation;
  *operation.mutable_add() = std::move(request);
  Submit(caller, instance, std::move(operation), std::move(done));
}

void Discovery::Deregister(const Caller& caller, const ResourceName& instance,
                           const std::string& identity, bool persistent, Forwarder::Done done) {
  if (const absl::Status bad = registry::CheckIdentity(identity); !bad.ok()) {
    done(bad);
    return;
  }
  internal::v1::InstanceOperation operation;
  operation.mutable_remove()->set_identity(identity);
  operation.mutable_remove()->set_persistent(persistent);
  Submit(caller, instance, std::move(operation), std::move(done));
}

void Discovery::Update(const Caller& caller, const ResourceName& instance,
                       v1::Instance::Overlay fields, Forwarder::Done done) {
  if (const absl::Status bad = registry::CheckOverlay(fields); !bad.ok()) {
    done(bad);
    return;
  }
  internal::v1::InstanceOperation operation;
  *operation.mutable_update()->mutable_fields() = std::move(fields);
  Submit(caller, instance, std::move(operation), std::move(done));
}

void Discovery::Submit(const Caller& caller, const ResourceName& instance,
                       internal::v1::InstanceOperation operation, Forwarder::Done done) {
  const absl::StatusOr<Writer> writer = AdmitWriter(caller, instance);
  if (!writer.ok()) {
    done(writer.status());
    return;
  }
  if (operation.has_add()) NoteRegistrant(caller, *writer, *operation.mutable_add());
  operation.set_instance(instance.str());
  forwarder_.Submit(std::move(operation), absl::Now() + kOperationPatience, std::move(done));
}

absl::StatusOr<SharedInstance> Discovery::Heartbeat(const Caller& caller,
                                                    const ResourceName& instance) {
  RETURN_IF_ERROR(AdmitWriter(caller, instance).status());
  auto [key, found] = Locate(instance);
  if (found == nullptr) return registry::InstanceNotRegistered(instance);
  if (found->registration().lifetime() == v1::Instance::LIFETIME_HEARTBEAT) {
    RETURN_IF_ERROR(forwarder_.Heartbeat(key, /*urgent=*/!found->healthy()));
  }
  return std::move(found);
}

absl::StatusOr<SharedInstance> Discovery::Find(const ResourceName& instance) const {
  SharedInstance found = Locate(instance).second;
  if (found == nullptr) return registry::InstanceNotRegistered(instance);
  return found;
}

std::pair<std::string, SharedInstance> Discovery::Locate(const ResourceName& instance) const {
  return replica_.Read([&instance](const RegistryState& state) {
    const std::string key = state.KeyOf(instance);
    return std::pair(key, state.Instance(key));
  });
}

absl::StatusOr<std::vector<std::string>> Discovery::ServicesIn(const Caller& caller,
                                                               const ResourceName& group) const {
  RETURN_IF_ERROR(AdmitReaderOf(caller, group));
  return replica_.Read([&group](const RegistryState& state) { return state.index.IdsIn(group); });
}

void Discovery::Wake(const Topics& changed) {
  holders_.Wake(changed);
  merger_.Wake(changed);
}

}  // namespace serin::config
