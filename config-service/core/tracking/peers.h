#pragma once

#include <string>
#include <utility>
#include <vector>

#include "absl/base/thread_annotations.h"
#include "absl/synchronization/mutex.h"

#include "serin/internal/v1/config.pb.h"

namespace serin::config {

// The environment's replicas, as the admin service last listed them. Thread-safe.
class Peers {
 public:
  using Replica = internal::v1::ConfigReplica;

  explicit Peers(Replica self) : self_(std::move(self)) {}

  const Replica& self() const { return self_; }

  // What they advertise, each once, with this replica's first. May be empty.
  std::vector<std::string> GrpcAddresses() const { return Advertised(&Replica::grpc_address); }
  std::vector<std::string> HttpUrls() const { return Advertised(&Replica::http_url); }

  void Replace(const google::protobuf::RepeatedPtrField<Replica>& replicas);

 private:
  std::vector<std::string> Advertised(const std::string& (Replica::*field)() const) const;

  const Replica self_;
  mutable absl::Mutex mutex_;
  std::vector<Replica> replicas_ ABSL_GUARDED_BY(mutex_);
};

}  // namespace serin::config
