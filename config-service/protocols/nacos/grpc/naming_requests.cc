#include <utility>
#include <vector>

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/quote.h"
#include "common/model/registry/names.h"
#include "config-service/protocols/nacos/grpc/requests.h"
#include "config-service/protocols/nacos/identity.h"

namespace serin::config::nacos_api {
namespace {

absl::StatusOr<Caller> CallerFor(Request& request, const std::string& group,
                                 const std::string& service) {
  if (!request.backend.discovery.replica().revision()) return FreshnessGate::NotLoaded();
  const Message& message = request.message;
  Signature signature = Signature::OfNaming(message.Header("data"), group, service);
  signature.app = message.Header("ak");
  signature.value = message.Header("signature");
  signature.version = message.Header("signatureVersion");
  request.credentials.Add(signature, request.backend.Now(),
                          request.backend.options.allowed_clock_skew);
  return request.credentials.AsCaller(request.connection.origin().address);
}

template <typename Named>
absl::StatusOr<ListRequest> ListRequestIn(Request& request, const Named& named,
                                          const std::string& clusters, bool healthy_only) {
  ASSIGN_OR_RETURN(
      ListRequest list,
      ListRequest::From(request.backend.environment(), named.namespace_(), named.group_name(),
                        named.service_name(), clusters, healthy_only));
  ASSIGN_OR_RETURN(list.caller, CallerFor(request, named.group_name(), named.service_name()));
  return list;
}

absl::StatusOr<Holdings::Instance> InstanceOf(const ResourceName& service,
                                              const wire::Instance& given,
                                              v1::Instance::Lifetime lifetime) {
  ASSIGN_OR_RETURN(const auto address,
                   registry::InstanceAddress::From(given.ip(), given.port(), given.cluster_name()));
  Holdings::Instance instance{address.In(service)};
  if (given.has_weight()) instance.registration.set_weight(given.weight());
  if (given.has_enabled()) instance.registration.set_enabled(given.enabled());
  *instance.registration.mutable_metadata() = given.metadata();
  instance.registration.set_identity(IdentityIn(given.metadata()));
  instance.registration.set_lifetime(lifetime);
  return instance;
}

absl::Status ChangePersistent(Discovery& discovery, const Caller& caller,
                              const ResourceName& service, const wire::Instance& given,
                              bool is_leaving, const Holdings::Done& done) {
  ASSIGN_OR_RETURN(const auto instance,
                   InstanceOf(service, given, v1::Instance::LIFETIME_PERSISTENT));
  const auto answer = [done](const absl::StatusOr<int64_t>& revision) { done(revision.status()); };
  if (is_leaving) {
    discovery.Deregister(caller, instance.name, instance.registration.identity(),
                         /*persistent=*/true, answer);
    return absl::OkStatus();
  }
  internal::v1::InstanceOperation::Register operation;
  *operation.mutable_registration() = instance.registration;
  operation.set_unhealthy(given.has_healthy() && !given.healthy());
  discovery.Register(caller, instance.name, std::move(operation), answer);
  return absl::OkStatus();
}

}  // namespace

absl::Status Answer(Request& request, const wire::InstanceRequest& change) {
  const std::string& type = change.type();
  const bool is_batch = type == "batchRegisterInstance";
  const bool is_leaving = type == "deregisterInstance";
  if (!is_batch && !is_leaving && type != "registerInstance")
    return Error(reasons::kInvalidField, Quote(type), " is not a type of instance request");
  ASSIGN_OR_RETURN(const Caller caller,
                   CallerFor(request, change.group_name(), change.service_name()));
  ASSIGN_OR_RETURN(const ResourceName service,
                   registry::ServiceName(request.backend.environment(), change.namespace_(),
                                         change.group_name(), change.service_name()));
  const Holdings::Done done = [responder = request.responder, credentials = request.credentials,
                               type](const absl::Status& status) {
    status.ok() ? responder->Succeed({{"type", type}})
                : responder->Fail(credentials.Explain(status));
  };
  if (request.message.metadata.type() == "PersistentInstanceRequest") {
    return ChangePersistent(request.backend.discovery, caller, service, change.instance(),
                            is_leaving, done);
  }

  // As in Nacos, a connection has one entry for a service, which each of these replaces.
  std::vector<const wire::Instance*> given;
  if (is_batch) given.assign(change.instances().pointer_begin(), change.instances().pointer_end());
  if (!is_batch && !is_leaving) given = {&change.instance()};
  std::vector<Holdings::Instance> instances;
  for (const wire::Instance* instance : given) {
    ASSIGN_OR_RETURN(instances.emplace_back(),
                     InstanceOf(service, *instance, v1::Instance::LIFETIME_STREAM));
  }
  return request.connection.holdings().Replace(caller, service, instances, done);
}

absl::Status Answer(Request& request, const wire::SubscribeServiceRequest& subscribe) {
  ASSIGN_OR_RETURN(const ListRequest list,
                   ListRequestIn(request, subscribe, subscribe.clusters(), /*healthy_only=*/false));
  Subscriptions& subscriptions = request.connection.subscriptions();
  if (!subscribe.subscribe()) return subscriptions.Unsubscribe(list, *request.responder);
  RETURN_IF_ERROR(subscriptions.Subscribe(list, *request.responder));
  request.connection.Flush();
  return absl::OkStatus();
}

absl::Status Answer(Request& request, const wire::ServiceQueryRequest& query) {
  ASSIGN_OR_RETURN(const ListRequest list,
                   ListRequestIn(request, query, query.cluster(), query.healthy_only()));
  return request.connection.subscriptions().Query(list, *request.responder);
}

absl::Status Answer(Request& request, const wire::ServiceListRequest& list) {
  ASSIGN_OR_RETURN(const Caller caller, CallerFor(request, list.group_name(), ""));
  ASSIGN_OR_RETURN(
      const ResourceName group,
      registry::GroupName(request.backend.environment(), list.namespace_(), list.group_name()));
  ASSIGN_OR_RETURN(const auto names, request.backend.discovery.ServicesIn(caller, group));
  ASSIGN_OR_RETURN(const auto page, PageOf(names, list.page_no(), list.page_size()));
  request.responder->Succeed({{"count", names.size()}, {"serviceNames", page}});
  return absl::OkStatus();
}

}  // namespace serin::config::nacos_api
