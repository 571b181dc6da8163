#include "config-service/protocols/nacos/grpc/service.h"

#include <functional>
#include <optional>
#include <utility>

#include "grpcpp/impl/service_type.h"
#include "grpcpp/support/async_unary_call.h"

#include "common/base/crypto.h"
#include "common/base/quote.h"
#include "common/net/rpc/bytes.h"
#include "config-service/protocols/nacos/grpc/requests.h"

namespace serin::config::nacos_api {
namespace {

constexpr const char* kUnaryPath = "/Request/request";
constexpr const char* kStreamPath = "/BiRequestStream/requestBiStream";

void AnswerServerCheck(const Backend& backend, Responder& responder) {
  if (!backend.delivery.is_loaded()) {
    responder.FailTransport(Responder::Transport::kStarting, FreshnessGate::NotLoaded().message());
    return;
  }
  responder.Succeed({{"connectionId", crypto::RandomHex(8)}, {"supportAbilityNegotiation", true}});
}

void AnswerOn(Backend& backend, Connection& connection, const Message& message,
              const std::shared_ptr<Responder>& responder) {
  connection.NoteSignOfLife();
  if (message.metadata.type() == "HealthCheckRequest") {
    responder->Succeed();
    return;
  }
  Request request{backend, connection, message,
                  backend.CredentialsOf(message.Header("accessToken")), responder};
  const auto answer = [&](const auto& body) {
    if constexpr (requires { Answer(request, body); }) {
      if (const absl::Status status = Answer(request, body); !status.ok())
        responder->Fail(request.credentials.Explain(status));
    } else {
      responder->FailTransport(Responder::Transport::kUnknownType,
                               "Serin does not serve " + Quote(message.metadata.type()));
    }
  };
  std::visit(answer, message.body);
}

struct UnaryMethod {
  using Writer = grpc::ServerAsyncResponseWriter<grpc::ByteBuffer>;

  Backend& backend;
  Connections& connections;
  ClientRate& rate;
  metrics::RequestMeter& meter;
  CallQueue& queue;
  // Asks gRPC for the next call.
  std::function<void(grpc::ServerContext&, grpc::ByteBuffer& request, Writer&, void* tag)> request;
};

class UnaryCall final : public CallQueue::Call {
 public:
  // Waits for a call, and on its arrival for another.
  static void Await(const UnaryMethod& method) {
    method.queue.Adopt(std::make_unique<UnaryCall>(method));
  }

  explicit UnaryCall(UnaryMethod method) : method_(std::move(method)) {
    method_.request(context_, request_, writer_, &tag_);
  }

 private:
  // Once when it arrives, and again when its answer has been sent.
  bool Proceed(int /*event*/, bool ok) override {
    if (!ok || start_) return false;
    start_ = metrics::RequestMeter::Clock::now();
    Await(method_);
    Dispatch();
    return true;
  }

  void Dispatch() {
    absl::StatusOr<Message> message = ParsePayload(rpc::FromBuffer(request_));
    request_.Clear();
    const std::string type = message.ok() ? message->metadata.type() : "";
    const auto responder =
        std::make_shared<Responder>(type, std::bind_front(&UnaryCall::Finish, this));
    if (!message.ok()) {
      responder->FailTransport(Responder::Transport::kUnreadable, message.status().message());
    } else if (const absl::Status admitted = method_.rate.Admit(context_); !admitted.ok()) {
      responder->Fail(admitted);
    } else if (type == "ServerCheckRequest") {
      AnswerServerCheck(method_.backend, *responder);
    } else {
      method_.connections.Find(
          context_.peer(), [&backend = method_.backend, message = *std::move(message),
                            responder](const std::shared_ptr<Connection>& connection) {
            if (connection != nullptr) {
              AnswerOn(backend, *connection, message, responder);
            } else {
              responder->FailTransport(Responder::Transport::kNotConnected,
                                       "this connection has no stream; a proxy must pass TCP on");
            }
          });
    }
  }

  void Finish(const grpc::ByteBuffer& response, metrics::Outcome outcome,
              const Responder::NoteUnread& note) {
    if (note) unread_ = note([this] { context_.TryCancel(); });
    method_.meter.Count(outcome, start_);
    writer_.Finish(response, grpc::Status::OK, &tag_);
  }

  const UnaryMethod method_;
  grpc::ServerContext context_;
  grpc::ByteBuffer request_;
  UnaryMethod::Writer writer_{&context_};
  CallQueue::Tag tag_{this};
  std::optional<metrics::RequestMeter::Clock::time_point> start_;
  net::SlowReaders::Reading unread_;
};

// Nacos's services have no package, so generated ones would take the global name `Request`.
class GrpcService final : public QueuedService, public grpc::Service {
 public:
  GrpcService(Backend& backend, Connections& connections, ClientRate& rate)
      : backend_(backend), connections_(connections), rate_(rate) {
    using grpc::internal::RpcMethod;
    using grpc::internal::RpcServiceMethod;
    AddMethod(new RpcServiceMethod(kUnaryPath, RpcMethod::NORMAL_RPC, nullptr));
    AddMethod(new RpcServiceMethod(kStreamPath, RpcMethod::BIDI_STREAMING, nullptr));
    MarkMethodRaw(kUnary);
    MarkMethodRaw(kStream);
  }

  grpc::Service& service() override { return *this; }

  void AwaitCalls(CallQueue& queue) override {
    UnaryCall::Await(
        {backend_, connections_, rate_, meter_, queue,
         [this, events = queue.events()](auto& context, auto& request, auto& writer, void* tag) {
           RequestAsyncUnary(kUnary, &context, &request, &writer, events, events, tag);
         }});
    Stream::Await<Stream::ManyRequests>(
        {queue, connections_.hub(),
         [this, events = queue.events()](auto& context, auto& /*request*/, auto& wire, void* tag) {
           RequestAsyncBidiStreaming(kStream, &context, &wire, events, events, tag);
         },
         [this](Origin origin) {
           return std::make_shared<Connection>(backend_, connections_, std::move(origin));
         }});
  }

 private:
  enum Index : uint8_t { kUnary, kStream };

  Backend& backend_;
  Connections& connections_;
  ClientRate& rate_;
  metrics::RequestMeter meter_{"grpc", kUnaryPath};
};

}  // namespace

std::unique_ptr<QueuedService> NewGrpcService(Backend& backend, Connections& connections,
                                              ClientRate& rate) {
  return std::make_unique<GrpcService>(backend, connections, rate);
}

}  // namespace serin::config::nacos_api
