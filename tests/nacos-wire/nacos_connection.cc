#include "tests/nacos-wire/nacos_connection.h"

#include <utility>

#include "grpcpp/channel.h"
#include "grpcpp/client_context.h"
#include "grpcpp/impl/client_unary_call.h"
#include "grpcpp/impl/codegen/proto_utils.h"
#include "grpcpp/support/sync_stream.h"

#include "common/net/rpc/channel.h"
#include "common/net/rpc/status.h"
#include "serin/nacos/wire.pb.h"

namespace serin::test {
namespace {

using grpc::internal::RpcMethod;
using nacos::wire::Payload;

Payload PayloadOf(const std::string& type, const std::string& body) {
  Payload payload;
  payload.mutable_metadata()->set_type(type);
  payload.mutable_body()->set_value(body);
  return payload;
}

NacosMessage MessageIn(const Payload& payload) {
  return {payload.metadata().type(), nlohmann::json::parse(payload.body().value())};
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const NacosMessage& message) {
  return stream << message.type << " " << message.body.dump().substr(0, 1000);
}

struct NacosConnection::Stream {
  grpc::ClientContext context;
  std::unique_ptr<grpc::ClientReaderWriter<Payload, Payload>> call;
};

NacosConnection::NacosConnection(const std::string& address, Headers headers)
    : channel_(rpc::OpenChannel(address)), headers_(std::move(headers)) {}

NacosConnection::~NacosConnection() {
  if (stream_ != nullptr) stream_->context.TryCancel();
}

absl::Status NacosConnection::SetUp(const Setup& setup, absl::Duration timeout) {
  const auto checked = Call("ServerCheckRequest", nlohmann::json::object(), timeout);
  if (!checked.ok()) return checked.status();
  if (checked->error_code() != 0) return absl::UnavailableError(checked->body.dump());

  stream_ = std::make_unique<Stream>();
  const nlohmann::json body{{"labels", setup.labels}, {"abilityTable", nlohmann::json::object()}};
  Payload first = PayloadOf("ConnectionSetupRequest", body.dump());
  first.mutable_metadata()->set_client_ip(setup.ip);
  // On the thread, since a connection that has just been cut can block both.
  reader_ = std::jthread([this, first, acknowledges = setup.acknowledges] {
    stream_->call.reset(grpc::internal::ClientReaderWriterFactory<Payload, Payload>::Create(
        channel_.get(), RpcMethod("/BiRequestStream/requestBiStream", RpcMethod::BIDI_STREAMING),
        &stream_->context));
    stream_->call->Write(first);
    Follow(acknowledges);
  });
  const std::optional<NacosMessage> ack = TakePush(timeout);
  if (ack && ack->type == "SetupAckRequest") return absl::OkStatus();
  return ending().value_or(absl::DeadlineExceededError("the setup was not acknowledged"));
}

void NacosConnection::Follow(bool acknowledges) {
  for (Payload payload; stream_->call->Read(&payload);) {
    NacosMessage push = MessageIn(payload);
    const nlohmann::json ack{{"requestId", push.body.at("requestId")}, {"resultCode", 200}};
    if (acknowledges) stream_->call->Write(PayloadOf("NotifySubscriberResponse", ack.dump()));
    const absl::MutexLock lock(&mutex_);
    pushes_.push_back(std::move(push));
  }
  const absl::Status status = rpc::FromGrpc(stream_->call->Finish());
  const absl::MutexLock lock(&mutex_);
  ending_ = status;
}

absl::StatusOr<NacosMessage> NacosConnection::Call(const std::string& type,
                                                   const nlohmann::json& body,
                                                   absl::Duration timeout,
                                                   const Headers& more) const {
  return CallWithText(type, body.dump(), timeout, more);
}

absl::StatusOr<NacosMessage> NacosConnection::CallWithText(const std::string& type,
                                                           const std::string& body,
                                                           absl::Duration timeout,
                                                           const Headers& more) const {
  Payload request = PayloadOf(type, body);
  auto& headers = *request.mutable_metadata()->mutable_headers();
  headers.insert(more.begin(), more.end());
  headers.insert(headers_.begin(), headers_.end());
  grpc::ClientContext context;
  context.set_deadline(absl::ToChronoTime(absl::Now() + timeout));
  Payload response;
  const grpc::Status status = grpc::internal::BlockingUnaryCall(
      channel_.get(), RpcMethod("/Request/request", RpcMethod::NORMAL_RPC), &context, request,
      &response);
  if (!status.ok()) return rpc::FromGrpc(status);
  return MessageIn(response);
}

std::optional<NacosMessage> NacosConnection::TakePush(absl::Duration timeout) {
  const absl::MutexLock lock(&mutex_);
  const auto is_settled = [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
    return !pushes_.empty() || ending_.has_value();
  };
  mutex_.AwaitWithTimeout(absl::Condition(&is_settled), timeout);
  if (pushes_.empty()) return std::nullopt;
  NacosMessage push = std::move(pushes_.front());
  pushes_.pop_front();
  return push;
}

std::optional<absl::Status> NacosConnection::ending() const {
  const absl::MutexLock lock(&mutex_);
  return ending_;
}

}  // namespace serin::test
