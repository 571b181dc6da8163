#include "common/net/rpc/unary_service.h"

#include <algorithm>
#include <deque>
#include <optional>

#include "absl/strings/numbers.h"
#include "absl/time/clock.h"
#include "grpcpp/alarm.h"
#include "grpcpp/grpcpp.h"
#include "grpcpp/support/method_handler.h"

#include "common/base/error.h"
#include "common/base/runtime/request_meter.h"
#include "common/net/rpc/bytes.h"
#include "common/net/rpc/channel.h"
#include "common/net/rpc/request.h"
#include "common/net/rpc/request_id.h"
#include "common/net/rpc/status.h"

namespace serin::rpc {
namespace {

// On the wire a unary call is a stream of one message each way. Served as one, it is ours to read.
using Stream = grpc::ServerReaderWriter<grpc::ByteBuffer, grpc::ByteBuffer>;

// Cancels a call at `deadline`, unless it is destroyed first.
class CallTimer {
 public:
  CallTimer(grpc::ServerContext& context, absl::Time deadline) {
    target_->context = &context;
    alarm_.Set(absl::ToChronoTime(deadline), [target = target_](bool /*rang*/) {
      const absl::MutexLock lock(&target->mutex);
      if (target->context != nullptr) target->context->TryCancel();
    });
  }
  ~CallTimer() {
    const absl::MutexLock lock(&target_->mutex);
    target_->context = nullptr;
  }

 private:
  struct Target {
    absl::Mutex mutex;
    grpc::ServerContext* context = nullptr;
  };

  const std::shared_ptr<Target> target_ = std::make_shared<Target>();
  grpc::Alarm alarm_;
};

class UnaryCall final : public IncomingCall {
 public:
  UnaryCall(const Method& method, grpc::ServerContext& context, Stream& stream)
      : method_(method),
        context_(context),
        stream_(stream),
        deadline_(std::min(absl::FromChrono(context.deadline()),
                           absl::Now() + Channel::kDefaultTimeout)) {}

  const Method& method() const override { return method_; }
  absl::Time deadline() const override { return deadline_; }

  std::string Header(absl::string_view name) const override {
    const auto& headers = context_.client_metadata();
    const auto found = headers.find(grpc::string_ref(name.data(), name.size()));
    return found == headers.end() ? "" : std::string(found->second.begin(), found->second.end());
  }

  absl::StatusOr<std::string> Receive() override {
    ASSIGN_OR_RETURN(const grpc::ByteBuffer request, Read());
    return FromBuffer(request);
  }

  absl::StatusOr<std::string> ReceiveWithinBudget(net::InFlight& in_flight, const std::string& user,
                                                  Expectation expectation) override {
    size_t expected = 0;
    net::InFlight::Permit read_slot;
    if (!absl::SimpleAtoi(Header(kRequestBytesHeader), &expected)) {
      expected = expectation.may_be_large ? limits::kMessageBytes : 0;
      // Otherwise one user could fill gRPC's buffers, and it would then cancel anybody's calls.
      if (!expectation.may_be_large) {
        ASSIGN_OR_RETURN(read_slot,
                         in_flight.AwaitReadSlot(user, expectation.is_urgent, deadline_));
      }
    }
    ASSIGN_OR_RETURN(room_, in_flight.AwaitBytes(user, expected, deadline_));
    // A sender who stalls must not keep its share of the budget.
    std::optional<CallTimer> timer;
    if (room_ != nullptr) timer.emplace(context_, deadline_);
    ASSIGN_OR_RETURN(const grpc::ByteBuffer request, Read());
    if (request.Length() > expected) {
      // It is in memory already, so it may not wait.
      room_.reset();
      ASSIGN_OR_RETURN(room_, in_flight.AwaitBytes(user, request.Length(), absl::InfinitePast()));
    }
    if (room_ != nullptr) room_->ShrinkTo(request.Length());
    return FromBuffer(request);
  }

 private:
  absl::StatusOr<grpc::ByteBuffer> Read() {
    grpc::ByteBuffer request;
    if (stream_.Read(&request)) return request;
    return Error(reasons::kInvalidField, "the call ended without a request");
  }

  const Method& method_;
  grpc::ServerContext& context_;
  Stream& stream_;
  const absl::Time deadline_;
  net::InFlight::Permit room_;
};

absl::StatusOr<grpc::ByteBuffer> ReplyTo(const Method& method, const UnaryHandler& handler,
                                         grpc::ServerContext& context, Stream& stream) {
  UnaryCall call(method, context, stream);
  const RequestId request_id(call.Header(kRequestIdHeader));
  context.AddTrailingMetadata(kRequestIdHeader, RequestId::Current());
  ASSIGN_OR_RETURN(const std::string reply, handler(call));
  return ToBuffer(reply);
}

void SendReply(const grpc::ByteBuffer& reply, grpc::ServerContext& context, Stream& stream,
               net::SlowReaders& slow_readers) {
  const auto reading = slow_readers.Add({.bytes = reply.Length()}, [&] { context.TryCancel(); });
  // WriteLast saves a write, but leaves the sending until after this has returned.
  if (reading == nullptr) {
    stream.WriteLast(reply, grpc::WriteOptions());
  } else {
    stream.Write(reply);
  }
}

class UnaryService final : public grpc::Service {
 public:
  void Add(const Method& method, const UnaryHandler& handler, net::SlowReaders& slow_readers) {
    using Handler =
        grpc::internal::BidiStreamingHandler<UnaryService, grpc::ByteBuffer, grpc::ByteBuffer>;
    metrics::RequestMeter& meter = meters_.emplace_back("grpc", PathOf(method));
    const auto answer = [&method, &meter, &slow_readers, handler](
                            UnaryService*, grpc::ServerContext* context, Stream* stream) {
      const auto start = metrics::RequestMeter::Clock::now();
      const absl::StatusOr<grpc::ByteBuffer> reply = ReplyTo(method, handler, *context, *stream);
      meter.Count(metrics::OutcomeOf(reply.status()), start);
      if (reply.ok()) SendReply(*reply, *context, *stream, slow_readers);
      return ToGrpc(reply.status());
    };
    AddMethod(new grpc::internal::RpcServiceMethod(paths_.emplace_back(PathOf(method)).c_str(),
                                                   grpc::internal::RpcMethod::BIDI_STREAMING,
                                                   new Handler(answer, this)));
  }

 private:
  // gRPC keeps pointers to these.
  std::deque<std::string> paths_;
  std::deque<metrics::RequestMeter> meters_;
};

}  // namespace

std::unique_ptr<grpc::Service> NewUnaryService(const std::vector<const Method*>& methods,
                                               const UnaryHandler& handler,
                                               net::SlowReaders& slow_readers) {
  auto service = std::make_unique<UnaryService>();
  for (const Method* method : methods) service->Add(*method, handler, slow_readers);
  return service;
}

}  // namespace serin::rpc
