#pragma once

#include <cstdint>

#include "absl/status/statusor.h"

#include "config-service/core/discovery/discovery.h"
#include "config-service/protocols/serin/grpc_client.h"
#include "serin/client/v1/discovery.pb.h"

// Reads DiscoveryService's requests into what Discovery takes.
namespace serin::config {

// Who asks, and about which service or instance.
struct Subject {
  Caller caller;
  ResourceName name;
};

// Without an `address`, it is about the service.
absl::StatusOr<Subject> SubjectOf(const client::v1::Caller& caller,
                                  const client::v1::ServiceId& service,
                                  const client::v1::Address* address, const Origin& origin,
                                  const Id& environment);

v1::Instance::Registration RegistrationOf(const client::v1::Announcement& announcement,
                                          v1::Instance::Lifetime lifetime);

struct ListQuery {
  static absl::StatusOr<ListQuery> From(const grpc::ByteBuffer& bytes, const Origin& origin,
                                        const Id& environment);

  Subject subject;
  Selection selection;
  int64_t revision = 0;
  bool keep_alive = false;
};

}  // namespace serin::config
