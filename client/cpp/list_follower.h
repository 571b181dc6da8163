#pragma once

#include <functional>
#include <memory>
#include <mutex>

#include "client/cpp/list_cache.h"
#include "client/cpp/reconnector.h"
#include "client/cpp/registry_context.h"
#include "serin/sdk/instances.h"

namespace serin::sdk {

// Keeps a Subscribe call open to some replica, and holds a service's instances. Thread-safe.
class ListFollower {
 public:
  using ListListener = std::function<void(const InstanceList&)>;

  // Returns once a replica has answered, every one has failed, or `load_timeout` has passed.
  ListFollower(std::shared_ptr<RegistryContext> context, client::v1::QueryRequest request,
               ListListener listener);

  InstanceList list() const;
  ConnectionStatus status() const { return reconnector_.status(); }

 private:
  void LoadCache();
  absl::Status Follow(const ReplicaLink& link);
  void Save(const client::v1::InstanceList& sent);
  void Take(const client::v1::InstanceList& sent);

  const std::shared_ptr<RegistryContext> context_;
  const ListCache cache_;
  const ListListener listener_;
  // Its revision is that of the latest list, so that no replica can answer with an older one.
  client::v1::QueryRequest request_;
  bool cache_failing_ = false;

  mutable std::mutex mutex_;
  InstanceList list_;

  Reconnector reconnector_;
};

}  // namespace serin::sdk
