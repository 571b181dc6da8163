#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "absl/synchronization/mutex.h"

#include "common/base/crypto.h"
#include "config-service/core/delivery/nacos_interests.h"
#include "config-service/core/discovery/discovery.h"
#include "config-service/protocols/nacos/grpc/part.h"

namespace serin::config::nacos_api {

// The instances that live by a connection. A Nacos client cannot be told that one has been removed,
// so it is registered again from here, for as long as the client may have it. Thread-safe.
class Holdings final : public Part {
 public:
  struct Instance {
    ResourceName name;
    v1::Instance::Registration registration;
  };

  // Gets success or refusals: those of the next change to the service, if that comes first.
  using Done = std::function<void(const absl::Status&)>;

  Holdings(std::weak_ptr<Line> line, Discovery& discovery)
      : Part(std::move(line)), discovery_(discovery), interests_(discovery.holders()) {}

  // Replaces all that the connection has in `service`.
  absl::Status Replace(const Caller& caller, const ResourceName& service,
                       const std::vector<Instance>& instances, Done done);

  void WakeFor(const Topics& changed) override;
  void Tick();
  // Instances whose client `has_left` are removed. Others stay for the grace period.
  void End(bool has_left);

 private:
  struct Held {
    ResourceName name;
    internal::v1::InstanceOperation operation;
    // Null while the client may not have it.
    Forwarder::Ticket ticket;
    // The revision from which the replica should have it, once that is known. The forwarder writes
    // it, perhaps while this holds its lock.
    std::shared_ptr<std::atomic<int64_t>> revision;
  };

  struct InService {
    Caller caller;
    ResourceName service;
    std::vector<Held> instances;
    // Of the last change, while that is under way.
    std::weak_ptr<Done> done;
  };

  void Submit(Held& held, Forwarder::Done done) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Release(Held& held) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);
  void Review(InService& in_service) ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_);

  Discovery& discovery_;
  const std::string claim_ = crypto::RandomHex(16);
  // Set once a registration is stored, since it may have been removed before that was known here.
  const std::shared_ptr<std::atomic<bool>> needs_review_ = std::make_shared<std::atomic<bool>>();
  absl::Mutex mutex_;
  // By the service's name as the client spells it.
  std::map<std::string, InService> services_ ABSL_GUARDED_BY(mutex_);
  NacosInterests<std::string> interests_ ABSL_GUARDED_BY(mutex_);
  size_t count_ ABSL_GUARDED_BY(mutex_) = 0;
  int64_t attempts_ ABSL_GUARDED_BY(mutex_) = 0;
  bool has_ended_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace serin::config::nacos_api
