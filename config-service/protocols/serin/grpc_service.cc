#include "config-service/protocols/serin/grpc_service.h"

#include <utility>

#include "config-service/protocols/serin/get_config.h"
#include "config-service/protocols/serin/grpc_client.h"
#include "config-service/protocols/serin/watch_stream.h"
#include "serin/client/v1/config.grpc.pb.h"

namespace serin::config {
namespace {

using client::v1::ConfigService;

// Raw methods, so that replies can share their bytes.
class GrpcService final
    : public ConfigService::WithRawMethod_GetConfig<ConfigService::WithRawMethod_Watch<
          ConfigService::WithCallbackMethod_ListReplicas<ConfigService::Service>>> {
 public:
  explicit GrpcService(Delivery& delivery) : delivery_(delivery) {}

  void Serve(grpc::ServerCompletionQueue& events) {
    constexpr int kAwaitedAtOnce = 16;
    CallQueue queue(events);
    const GetConfigMethod get_config{delivery_, get_config_meter_, queue,
                                     [&](auto& context, auto& request, auto& writer, void* tag) {
                                       RequestGetConfig(&context, &request, &writer, &events,
                                                        &events, tag);
                                     }};
    const QueuedStream::Method watch{queue,
                                     [&](auto& context, auto& wire, void* tag) {
                                       RequestWatch(&context, &wire, &events, &events, tag);
                                     },
                                     [this](const auto& context, QueuedStream& stream) {
                                       return StartWatchStream(delivery_, Origin::Of(context),
                                                               stream);
                                     }};
    for (int i = 0; i < kAwaitedAtOnce; ++i) {
      AwaitGetConfig(get_config);
      QueuedStream::Await(watch);
    }
    queue.Run();
  }

 private:
  grpc::ServerUnaryReactor* ListReplicas(grpc::CallbackServerContext* context,
                                         const client::v1::ListReplicasRequest* /*request*/,
                                         client::v1::ListReplicasResponse* response) override {
    for (std::string& address : delivery_.peers.GrpcAddresses()) {
      response->add_addresses(std::move(address));
    }
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(grpc::Status::OK);
    return reactor;
  }

  Delivery& delivery_;
  metrics::RequestMeter get_config_meter_{"grpc", "/serin.client.v1.ConfigService/GetConfig"};
};

}  // namespace

std::unique_ptr<grpc::Service> AddGrpcService(Delivery& delivery, rpc::Server& server) {
  auto service = std::make_unique<GrpcService>(delivery);
  server.AddService(*service);
  // More than most machines have cores, so that each has few streams.
  constexpr int kQueues = 16;
  server.AddQueues(kQueues, std::bind_front(&GrpcService::Serve, service.get()));
  return service;
}

}  // namespace serin::config
