#include "config-service/core/discovery/discovery.h"

#include <algorithm>
#include <utility>

#include "absl/strings/match.h"
#include "absl/time/clock.h"

#include "common/base/error.h"
#include "common/model/access/network.h"
#include "common/model/registry/names.h"
#include "common/model/registry/service.h"
#include "config-service/core/delivery/requester.h"

namespace serin::config {
namespace {

// Long enough for another admin replica to take over.
constexpr absl::Duration kOperationPatience = absl::Seconds(8);

std::string CallerAt(const std::optional<IpAddress>& address) {
  return address ? NetworkOf(address->str()) : "an unknown address";
}

}  // namespace

void NoteRegistrant(const Caller& caller, const Writer& writer,
                    internal::v1::InstanceOperation::Register& request) {
  request.set_app(writer.app.str());
  request.set_keyless_caller(writer.has_access_key ? "" : CallerAt(caller.address));
}

Discovery::Discovery(const Replica& configuration, const rpc::Channel& admin,
                     std::string replica_id, net::SlowReaders& slow_readers)
    : configuration_(configuration),
      slow_readers_(slow_readers),
      replica_(configuration.environment(), RegistryProcessors()),
      gate_(replica_),
      forwarder_(admin, configuration.environment(), std::move(replica_id), gate_),
      merger_(subscribers_) {}

absl::Status Discovery::AdmitReader(const Caller& caller) const {
  // Without the keys, everybody would be let in.
  if (!configuration_.revision()) return FreshnessGate::NotLoaded();
  return configuration_.Read([&](const State& state) {
    return AdmitClient(state, {.app = caller.app}, caller.proves).status();
  });
}

absl::StatusOr<Writer> Discovery::AdmitWriter(const Caller& caller,
                                              const ResourceName& service) const {
  if (!configuration_.revision()) return FreshnessGate::NotLoaded();
  const std::shared_ptr<const ServiceSettings> settings = replica_.Read(
      [&](const auto& state) { return state.Service(registry::ServiceKey(service)).settings(); });
  return configuration_.Read([&](const State& state) -> absl::StatusOr<Writer> {
    const AccessRules& access = state.access;
    Writer writer{caller.app};
    if (settings != nullptr && !settings->service.app().empty()) {
      writer.app = Id(settings->service.app());
    } else if (settings != nullptr && access.key_required &&
               !registry::IsSharedByAllApps(settings->service)) {
      return registry::ClosedToRegistrant("");
    } else if (access.keys_by_app.contains(service.service.key()) ||
               (settings == nullptr && access.open_by_app.contains(service.service.key()))) {
      // A new service will belong to the app of its name.
      writer.app = service.service;
    }
    ASSIGN_OR_RETURN(const std::string key, AdmitClient(state, {.app = writer.app}, caller.proves));
    writer.has_access_key = !key.empty();
    return writer;
  });
}

absl::StatusOr<Discovery::Listed> Discovery::List(const Caller& caller, const ResourceName& service,
                                                  const Selection& selection) const {
  RETURN_IF_ERROR(AdmitReader(caller));
  const std::string key = registry::ServiceKey(service);
  const auto [roster, revision] = replica_.Read([&key](const RegistryState& state) {
    return std::pair(state.Service(key).roster(), state.revision);
  });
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
  ASSIGN_OR_RETURN(SharedInstance found, Find(instance));
  if (found->registration().lifetime() == v1::Instance::LIFETIME_HEARTBEAT) {
    RETURN_IF_ERROR(
        forwarder_.Heartbeat(registry::InstanceKey(instance), /*urgent=*/!found->healthy()));
  }
  return found;
}

absl::StatusOr<SharedInstance> Discovery::Find(const ResourceName& instance) const {
  const std::string key = registry::InstanceKey(instance);
  SharedInstance found =
      replica_.Read([&key](const RegistryState& state) { return state.Instance(key); });
  if (found != nullptr) return found;
  return Error(reasons::kNotFound, "instance ", instance.instance.str(), " of service ",
               instance.service.str(), " is not registered");
}

absl::StatusOr<std::vector<std::string>> Discovery::ServicesIn(const Caller& caller,
                                                               const ResourceName& group) const {
  RETURN_IF_ERROR(AdmitReader(caller));
  // Without a service's id, a key is the start of all those in its group.
  const std::string prefix = registry::ServiceKey(group);
  std::vector<std::string> ids = replica_.Read([&prefix](const RegistryState& state) {
    std::vector<std::string> found;
    for (const auto& [key, service] : state.services) {
      if (service.settings() == nullptr || !absl::StartsWith(key, prefix)) continue;
      const std::string& name = service.settings()->service.name();
      found.push_back(name.substr(name.rfind('/') + 1));
    }
    return found;
  });
  std::ranges::sort(ids);
  return ids;
}

void Discovery::Wake(const Topics& changed) {
  holders_.Wake(changed);
  merger_.Wake(changed);
}

}  // namespace serin::config
