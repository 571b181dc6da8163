#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "serin/sdk/connection.h"
#include "serin/sdk/instances.h"
#include "serin/sdk/options.h"

namespace serin::sdk {

class ListFollower;
class Registrant;
struct RegistryContext;

struct ServiceId {
  std::string name;
  // By default `DEFAULT_GROUP` and `public`.
  std::string group;
  std::string tenant;
};

// What an instance says of itself. Operators can override its weight, `enabled` and metadata.
struct Announcement {
  // By default `Options::ip`, or else the address that the connection comes from.
  std::string ip;
  int port = 0;
  // By default `DEFAULT`.
  std::string cluster;
  // 0 to 10,000.
  double weight = 1;
  bool enabled = true;
  Metadata metadata;
  // What operators set for this instance does not pass to one with another identity that gets its
  // address later. By default `Options::client_id`, or else the host name.
  std::string identity;
};

// Which of a service's instances to subscribe to.
struct Query {
  // Empty for every cluster.
  std::vector<std::string> clusters;
  // What the service's selector compares with the instances' metadata.
  Metadata labels;
  // Called with each list that a replica sends, once `list()` shows it. The first call may come
  // before Subscribe returns. Later lists wait for it, and are merged meanwhile. An exception is
  // logged. It must not destroy its own Service.
  std::function<void(const InstanceList& list)> listener;
};

// Keeps an instance registered until it is destroyed, through outages. Thread-safe.
class [[nodiscard]] Registration {
 public:
  // For the library. Get one from Registry::Register.
  explicit Registration(std::shared_ptr<const Registrant> registrant)
      : registrant_(std::move(registrant)) {}
  Registration(Registration&&) noexcept = default;
  Registration& operator=(Registration&&) noexcept = default;

  // It has an `address` while a replica holds the instance.
  ConnectionStatus connection() const;

 private:
  std::shared_ptr<const Registrant> registrant_;
};

// A service's instances, kept current until it is destroyed. Thread-safe.
class [[nodiscard]] Service {
 public:
  // For the library. Get one from Registry::Subscribe.
  explicit Service(std::shared_ptr<const ListFollower> follower) : follower_(std::move(follower)) {}
  Service(Service&&) noexcept = default;
  Service& operator=(Service&&) noexcept = default;

  // Neither does any I/O.
  InstanceList list() const;
  std::shared_ptr<const Instance> Pick() const { return list().Pick(); }

  ConnectionStatus connection() const;

 private:
  std::shared_ptr<const ListFollower> follower_;
};

// The service registry. Thread-safe, and what it returns may outlive it.
//
//   const serin::sdk::Registry registry({.addresses = {"127.0.0.1:9080"}});
//   const auto me = registry.Register({"shop"}, {.port = 8080});
//   const auto orders = registry.Subscribe({"orders"});
//   if (const auto instance = orders.Pick()) Call(instance->address());
//
// Each Registration and Service has a thread, so create them after any fork().
class Registry {
 public:
  // Calls no server yet. Bad settings throw std::invalid_argument.
  explicit Registry(Options options = {});

  // Register and Subscribe return once a replica has answered, every one has failed, or
  // `load_timeout` has passed, and keep trying from then on. An outage is no error, but a request
  // that the replicas refuse by then as wrong throws std::invalid_argument.
  Registration Register(const ServiceId& service, const Announcement& instance) const;
  // Without an answer, it starts with the last list of an earlier run.
  Service Subscribe(const ServiceId& service, Query query = {}) const;

 private:
  std::shared_ptr<RegistryContext> context_;
};

}  // namespace serin::sdk
