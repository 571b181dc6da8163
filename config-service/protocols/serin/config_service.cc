#include <functional>
#include <utility>

#include "grpcpp/server_context.h"
#include "grpcpp/support/async_unary_call.h"
#include "grpcpp/support/byte_buffer.h"

#include "common/base/error.h"
#include "common/base/macros.h"
#include "common/base/runtime/request_meter.h"
#include "common/net/rpc/bytes.h"
#include "common/net/rpc/status.h"
#include "config-service/protocols/grpc/request_size.h"
#include "config-service/protocols/serin/frames.h"
#include "config-service/protocols/serin/grpc_client.h"
#include "config-service/protocols/serin/services.h"
#include "config-service/protocols/serin/streams.h"
#include "serin/client/v1/config.grpc.pb.h"

namespace serin::config {
namespace {

using client::v1::ConfigService;

// What serves ConfigService.GetConfig on one queue.
struct GetConfigMethod {
  using Writer = grpc::ServerAsyncResponseWriter<grpc::ByteBuffer>;

  Delivery& delivery;
  ClientRate& rate;
  metrics::RequestMeter& meter;
  CallQueue& queue;
  // Asks gRPC for the next call.
  std::function<void(grpc::ServerContext&, grpc::ByteBuffer& request, Writer&, void* tag)> request;
};

class GetConfigCall final : public CallQueue::Call {
 public:
  // Waits for a call, and on its arrival for another.
  static void Await(const GetConfigMethod& method) {
    method.queue.Adopt(std::make_unique<GetConfigCall>(method));
  }

  explicit GetConfigCall(GetConfigMethod method) : method_(std::move(method)) {
    method_.request(context_, request_, writer_, &tag_);
  }

 private:
  // Once when it arrives, and again when its answer has been sent.
  bool Proceed(int /*event*/, bool ok) override {
    if (!ok || start_) return false;
    start_ = metrics::RequestMeter::Clock::now();
    Await(method_);
    if (const absl::Status status = StartFetch(); !status.ok()) Reply(status);
    return true;
  }

  absl::Status StartFetch() {
    RETURN_IF_ERROR(method_.rate.Admit(context_));
    RETURN_IF_ERROR(CheckRequestSize(request_));
    client::v1::GetConfigRequest request;
    if (!request.ParseFromString(rpc::FromBuffer(request_))) {
      return Error(reasons::kInvalidField, "the request is not a GetConfigRequest with UTF-8 text");
    }
    FetchRequest fetch;
    ASSIGN_OR_RETURN(
        fetch.requester,
        RequesterOf(request.client(),
                    Origin::Of(context_, /*with_address=*/request.client().ip().empty()),
                    method_.delivery.environment()));
    // Its stream speaks for such a client.
    if (request.has_stream()) fetch.requester.tracked = false;
    ASSIGN_OR_RETURN(fetch.ns, NamespaceAskedFor(request.namespace_()));
    held_view_id_ = request.view_id();
    method_.delivery.Fetch(std::move(fetch), request.revision(),
                           [this](const absl::StatusOr<FetchResult>& result) { Reply(result); });
    return absl::OkStatus();
  }

  void Reply(const absl::StatusOr<FetchResult>& result) {
    grpc::ByteBuffer response;
    if (result.ok()) {
      const auto view = result->view->id() == held_view_id_ ? nullptr : result->view;
      response = FrameGetConfigResponse(view.get(), result->revision);
      unread_ = method_.delivery.Sending(view, [this] { context_.TryCancel(); });
    }
    method_.meter.Count(metrics::OutcomeOf(result.status()), start_);
    writer_.Finish(response, rpc::ToGrpc(result.status()), &tag_);
  }

  const GetConfigMethod method_;
  grpc::ServerContext context_;
  grpc::ByteBuffer request_;
  GetConfigMethod::Writer writer_{&context_};
  CallQueue::Tag tag_{this};
  std::optional<metrics::RequestMeter::Clock::time_point> start_;
  std::string held_view_id_;
  net::SlowReaders::Reading unread_;
};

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
    GetConfigCall::Await(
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
