#include "config-service/protocols/serin/config_service.h"

#include <utility>

#include "config-service/protocols/serin/get_config.h"
#include "config-service/protocols/serin/grpc_client.h"
#include "config-service/protocols/serin/watch_stream.h"
#include "serin/client/v1/config.grpc.pb.h"

namespace serin::config {
namespace {

using client::v1::ConfigService;

// Raw methods, so that replies can share their bytes.
class GrpcConfig final
    : public QueuedService,
      public ConfigService::WithRawMethod_GetConfig<ConfigService::WithRawMethod_Watch<
          ConfigService::WithCallbackMethod_ListReplicas<ConfigService::Service>>> {
 public:
  GrpcConfig(Delivery& delivery, const Peers& peers, ClientRate& rate)
      : delivery_(delivery), peers_(peers), rate_(rate) {}

  grpc::Service& service() override { return *this; }

  void AwaitCalls(CallQueue& queue) override {
    AwaitGetConfig(
        {delivery_, rate_, get_config_meter_, queue,
         [this, events = queue.events()](auto& context, auto& request, auto& writer, void* tag) {
           RequestGetConfig(&context, &request, &writer, events, events, tag);
         }});
    Stream::Await<Stream::ManyRequests>(
        {queue, delivery_.streams(),
         [this, events = queue.events()](auto& context, auto& /*request*/, auto& wire, void* tag) {
           RequestWatch(&context, &wire, events, events, tag);
         },
         [this](Origin origin) { return NewWatchStream(delivery_, std::move(origin)); }});
  }

 private:
  grpc::ServerUnaryReactor* ListReplicas(grpc::CallbackServerContext* context,
                                         const client::v1::ListReplicasRequest* /*request*/,
                                         client::v1::ListReplicasResponse* response) override {
    for (std::string& address : peers_.GrpcAddresses()) {
      response->add_addresses(std::move(address));
    }
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(grpc::Status::OK);
    return reactor;
  }

  Delivery& delivery_;
  const Peers& peers_;
  ClientRate& rate_;
  metrics::RequestMeter get_config_meter_{"grpc", "/serin.client.v1.ConfigService/GetConfig"};
};

}  // namespace

std::unique_ptr<QueuedService> NewConfigService(Delivery& delivery, const Peers& peers,
                                                ClientRate& rate) {
  return std::make_unique<GrpcConfig>(delivery, peers, rate);
}

}  // namespace serin::config
