#include "config-service/protocols/serin/discovery_requests.h"

#include <string>

#include "common/base/error.h"
#include "common/model/registry/names.h"
#include "common/net/rpc/bytes.h"

namespace serin::config {

absl::StatusOr<Subject> SubjectOf(const client::v1::Caller& caller,
                                  const client::v1::ServiceId& service,
                                  const client::v1::Address* address, const Origin& origin,
                                  const Id& environment) {
  RETURN_IF_ERROR(CheckEnvironment(caller.environment(), environment));
  Subject subject;
  subject.caller.proves = [origin](absl::string_view secret) { return origin.Proves(secret); };
  subject.caller.address = origin.address;
  if (!caller.app().empty()) {
    ASSIGN_OR_RETURN(subject.caller.app, Id::Parse(IdKind::kApp, caller.app()));
  }
  ASSIGN_OR_RETURN(subject.name, registry::ServiceName(environment, service.tenant(),
                                                       service.group(), service.name()));
  if (address == nullptr) return subject;
  const std::string ip =
      address->ip().empty() && origin.address ? origin.address->str() : address->ip();
  ASSIGN_OR_RETURN(const auto at,
                   registry::InstanceAddress::From(ip, address->port(), address->cluster()));
  // In this protocol, 0 is a port that was left out.
  if (at.port == 0) return Error(reasons::kInvalidField, "the port is 0; give the instance's port");
  subject.name = at.In(subject.name);
  return subject;
}

v1::Instance::Registration RegistrationOf(const client::v1::Announcement& announcement,
                                          v1::Instance::Lifetime lifetime) {
  v1::Instance::Registration registration;
  if (announcement.has_weight()) registration.set_weight(announcement.weight());
  if (announcement.has_enabled()) registration.set_enabled(announcement.enabled());
  *registration.mutable_metadata() = announcement.metadata();
  registration.set_identity(announcement.identity());
  registration.set_lifetime(lifetime);
  return registration;
}

absl::StatusOr<ListQuery> ListQuery::From(const grpc::ByteBuffer& bytes, const Origin& origin,
                                          const Id& environment) {
  client::v1::QueryRequest request;
  if (!request.ParseFromString(rpc::FromBuffer(bytes))) {
    return Error(reasons::kInvalidField, "the request is not a QueryRequest with UTF-8 text");
  }
  ListQuery query{.revision = request.revision(), .keep_alive = request.keep_alive()};
  ASSIGN_OR_RETURN(query.subject,
                   SubjectOf(request.caller(), request.service(), nullptr, origin, environment));
  ASSIGN_OR_RETURN(query.selection,
                   Selection::From({request.clusters().begin(), request.clusters().end()},
                                   request.healthy_only(), request.labels()));
  return query;
}

}  // namespace serin::config
