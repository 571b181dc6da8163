#pragma once

#include <memory>

#include "client/cpp/reconnector.h"
#include "client/cpp/registry_context.h"
#include "serin/client/v1/discovery.pb.h"

namespace serin::sdk {

// Keeps one instance registered, by keeping a Hold call open to some replica. Thread-safe.
class Registrant {
 public:
  // Returns once a replica has answered, every one has failed, or `load_timeout` has passed.
  Registrant(std::shared_ptr<RegistryContext> context, client::v1::HoldRequest request);

  ConnectionStatus status() const { return reconnector_.status(); }

 private:
  absl::Status Hold(const ReplicaLink& link);

  const std::shared_ptr<RegistryContext> context_;
  client::v1::HoldRequest request_;
  Reconnector reconnector_;
};

}  // namespace serin::sdk
