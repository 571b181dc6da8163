#pragma once

#include <memory>

#include "client/cpp/reconnector.h"
#include "client/cpp/registry_context.h"
#include "serin/client/v1/discovery.pb.h"

namespace serin::sdk {

// Keeps a Hold call open to some replica. Thread-safe.
class Registrant {
 public:
  // Returns after the first round of replicas.
  Registrant(std::shared_ptr<RegistryContext> context, client::v1::HoldRequest request);

  ConnectionStatus status() const { return reconnector_.status(); }

 private:
  absl::Status Hold(const ReplicaLink& link);

  const std::shared_ptr<RegistryContext> context_;
  client::v1::HoldRequest request_;
  Reconnector reconnector_;
};

}  // namespace serin::sdk
