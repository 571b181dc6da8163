#include <utility>

#include "common/model/api/time.h"
#include "common/net/rpc/status.h"
#include "config-service/protocols/serin/discovery_requests.h"
#include "config-service/protocols/serin/services.h"
#include "config-service/protocols/serin/streams.h"
#include "serin/client/v1/discovery.grpc.pb.h"

namespace serin::config {
namespace {

using client::v1::DiscoveryService;
using client::v1::Registered;

// Lists go through raw methods, so that replies can share their bytes.
using DiscoveryMethods = DiscoveryService::WithRawMethod_Hold<
    DiscoveryService::WithCallbackMethod_Register<DiscoveryService::WithCallbackMethod_Heartbeat<
        DiscoveryService::WithCallbackMethod_Deregister<
            DiscoveryService::WithRawCallbackMethod_Query<
                DiscoveryService::WithRawMethod_Subscribe<DiscoveryService::Service>>>>>>;

Forwarder::Done Answering(grpc::ServerUnaryReactor* reactor, Registered* response) {
  return [reactor, response](const absl::StatusOr<int64_t>& revision) {
    response->set_revision(revision.value_or(0));
    reactor->Finish(rpc::ToGrpc(revision.status()));
  };
}

internal::v1::InstanceOperation::Register OperationFor(const client::v1::RegisterRequest& request) {
  internal::v1::InstanceOperation::Register operation;
  v1::Instance::Registration& registration = *operation.mutable_registration();
  registration =
      RegistrationOf(request.instance(), request.persistent() ? v1::Instance::LIFETIME_PERSISTENT
                                                              : v1::Instance::LIFETIME_HEARTBEAT);
  if (const int64_t ms = request.unhealthy_after_ms(); ms != 0) {
    *registration.mutable_unhealthy_after() = rpc::ToProto(absl::Milliseconds(ms));
  }
  if (const int64_t ms = request.remove_after_ms(); ms != 0) {
    *registration.mutable_remove_after() = rpc::ToProto(absl::Milliseconds(ms));
  }
  return operation;
}

class GrpcDiscovery final : public QueuedService, public DiscoveryMethods {
 public:
  GrpcDiscovery(Discovery& discovery, ClientRate& rate) : discovery_(discovery), rate_(rate) {}

  grpc::Service& service() override { return *this; }

  void AwaitCalls(CallQueue& queue) override {
    Stream::Await<Stream::OneRequest>(
        {queue, discovery_.holders(),
         [this, events = queue.events()](auto& context, auto& request, auto& wire, void* tag) {
           RequestHold(&context, &request, &wire, events, events, tag);
         },
         [this](Origin origin) { return NewHoldStream(discovery_, std::move(origin)); }});
    Stream::Await<Stream::OneRequest>(
        {queue, discovery_.subscribers(),
         [this, events = queue.events()](auto& context, auto& request, auto& wire, void* tag) {
           RequestSubscribe(&context, &request, &wire, events, events, tag);
         },
         [this](Origin origin) { return NewSubscribeStream(discovery_, std::move(origin)); }});
  }

 private:
  // Calls `act` once the replica has `revision`. It must finish the reactor.
  template <typename Asked, typename Act>
  grpc::ServerUnaryReactor* WhenFresh(grpc::CallbackServerContext* context,
                                      absl::StatusOr<Asked> asked, int64_t revision, Act act) {
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    if (const absl::Status admitted = rate_.Admit(*context); !admitted.ok()) asked = admitted;
    if (!asked.ok()) {
      reactor->Finish(rpc::ToGrpc(asked.status()));
      return reactor;
    }
    discovery_.gate().Await(revision, [reactor, act, asked = *std::move(asked)](const auto& fresh) {
      if (fresh.ok()) {
        act(reactor, asked);
      } else {
        reactor->Finish(rpc::ToGrpc(fresh));
      }
    });
    return reactor;
  }

  template <typename Request>
  absl::StatusOr<Subject> InstanceIn(grpc::CallbackServerContext* context, const Request& request,
                                     const client::v1::Address& address) const {
    return SubjectOf(request.caller(), request.service(), &address, Origin::Of(*context),
                     discovery_.environment());
  }

  grpc::ServerUnaryReactor* Register(grpc::CallbackServerContext* context,
                                     const client::v1::RegisterRequest* request,
                                     Registered* response) override {
    return WhenFresh(context, InstanceIn(context, *request, request->instance().address()), 0,
                     [this, request, response](auto* reactor, const Subject& subject) {
                       discovery_.Register(subject.caller, subject.name, OperationFor(*request),
                                           Answering(reactor, response));
                     });
  }

  grpc::ServerUnaryReactor* Heartbeat(grpc::CallbackServerContext* context,
                                      const client::v1::HeartbeatRequest* request,
                                      client::v1::HeartbeatResponse* /*response*/) override {
    return WhenFresh(
        context, InstanceIn(context, *request, request->address()), request->revision(),
        [this](auto* reactor, const Subject& subject) {
          reactor->Finish(rpc::ToGrpc(discovery_.Heartbeat(subject.caller, subject.name).status()));
        });
  }

  grpc::ServerUnaryReactor* Deregister(grpc::CallbackServerContext* context,
                                       const client::v1::DeregisterRequest* request,
                                       Registered* response) override {
    return WhenFresh(context, InstanceIn(context, *request, request->address()), 0,
                     [this, request, response](auto* reactor, const Subject& subject) {
                       discovery_.Deregister(subject.caller, subject.name, request->identity(),
                                             request->persistent(), Answering(reactor, response));
                     });
  }

  grpc::ServerUnaryReactor* Query(grpc::CallbackServerContext* context,
                                  const grpc::ByteBuffer* request,
                                  grpc::ByteBuffer* response) override {
    auto query = ListQuery::From(*request, Origin::Of(*context), discovery_.environment());
    const int64_t revision = query.ok() ? query->revision : 0;
    return WhenFresh(context, std::move(query), revision,
                     [this, response](auto* reactor, const ListQuery& asked) {
                       const auto listed = discovery_.List(asked.subject.caller, asked.subject.name,
                                                           asked.selection);
                       if (listed.ok()) *response = listed->listing->Frame(listed->revision);
                       reactor->Finish(rpc::ToGrpc(listed.status()));
                     });
  }

  Discovery& discovery_;
  ClientRate& rate_;
};

}  // namespace

std::unique_ptr<QueuedService> NewDiscoveryService(Discovery& discovery, ClientRate& rate) {
  return std::make_unique<GrpcDiscovery>(discovery, rate);
}

}  // namespace serin::config
