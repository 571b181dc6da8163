#include "config-service/protocols/grpc/stream.h"

#include <atomic>
#include <cstdint>
#include <type_traits>

#include "common/base/macros.h"
#include "common/net/rpc/status.h"
#include "config-service/protocols/grpc/request_size.h"

namespace serin::config {

// No operation calls back before it returns, so all are safe under the stream's lock.
class Stream::Transport : public CallQueue::Call {
 public:
  virtual void StartRead() = 0;
  virtual void StartWrite(const grpc::ByteBuffer& reply) = 0;
  virtual void Finish(const absl::Status& status) = 0;
  // Ends the call at once, even in the middle of a write.
  virtual void Cancel() = 0;
};

template <typename Wire>
class Stream::TransportOver final : public Transport {
 public:
  explicit TransportOver(const Method<Wire>& method) : method_(method) {
    context_.AsyncNotifyWhenDone(&closed_);
    method.request(context_, request_, wire_, &arrived_);
  }

 private:
  enum Event : uint8_t { kArrived, kRead, kWritten, kFinished, kClosed };

  static constexpr bool kReads = std::is_same_v<Wire, ManyRequests>;

  void StartRead() override {
    if constexpr (kReads) {
      ++events_to_come_;
      wire_.Read(&request_, &read_);
    }
  }
  void StartWrite(const grpc::ByteBuffer& reply) override {
    ++events_to_come_;
    wire_.Write(reply, &written_);
  }
  void Finish(const absl::Status& status) override {
    wire_.Finish(rpc::ToGrpc(status), &finished_);
  }
  void Cancel() override { context_.TryCancel(); }

  bool Proceed(int event, bool ok) override {
    if (event == kArrived && !ok) return false;
    absl::Status status;
    if (event == kArrived) status = Begin();
    if (event == kRead) status = ok ? TakeRequest() : stream_->OnEndOfRequests();
    if (event == kWritten) stream_->OnWriteDone(ok);
    if (event == kClosed && context_.IsCancelled()) status = absl::CancelledError();
    if (!status.ok()) stream_->End(status);
    if (--events_to_come_ > 0) return true;

    // Whoever has called Finish holds the lock until that has returned.
    Attach(nullptr);
    stream_->OnDone();
    method_.hub.Remove(stream_);
    return false;
  }

  absl::Status Begin() {
    Await(method_);
    stream_ = method_.make(Origin::Of(context_));
    Attach(this);
    method_.hub.Watch(stream_, {});
    if (absl::Status admitted = method_.hub.Admit(); !admitted.ok()) return admitted;
    if constexpr (!kReads) return TakeRequest();
    const absl::MutexLock lock(&stream_->mutex_);
    stream_->ReadNext();
    return absl::OkStatus();
  }

  absl::Status TakeRequest() {
    // The stream may start the next read before it is done with this request.
    grpc::ByteBuffer request;
    request.Swap(&request_);
    RETURN_IF_ERROR(CheckRequestSize(request));
    return stream_->OnRequest(request);
  }

  void Attach(Transport* transport) {
    const absl::MutexLock lock(&stream_->mutex_);
    stream_->transport_ = transport;
  }

  const Method<Wire> method_;
  grpc::ServerContext context_;
  grpc::ByteBuffer request_;
  Wire wire_{&context_};
  std::shared_ptr<Stream> stream_;
  CallQueue::Tag arrived_{this, kArrived};
  CallQueue::Tag read_{this, kRead};
  CallQueue::Tag written_{this, kWritten};
  CallQueue::Tag finished_{this, kFinished};
  CallQueue::Tag closed_{this, kClosed};
  // Every call arrives, is finished and closes.
  std::atomic<int> events_to_come_ = 3;
};

template <typename Wire>
void Stream::Await(const Method<Wire>& method) {
  method.queue.Adopt(std::make_unique<TransportOver<Wire>>(method));
}

template void Stream::Await(const Method<OneRequest>&);
template void Stream::Await(const Method<ManyRequests>&);

void Stream::End(const absl::Status& status) {
  const absl::MutexLock lock(&mutex_);
  EndLocked(status);
}

void Stream::Abort(const absl::Status& status) {
  const absl::MutexLock lock(&mutex_);
  EndLocked(status);
  if (writing_) transport_->Cancel();
}

void Stream::EndLocked(const absl::Status& status) {
  if (ending_) return;
  ending_ = status;
  if (!writing_) transport_->Finish(status);
}

void Stream::ReadNext() {
  if (!ending_) transport_->StartRead();
}

void Stream::Write(const grpc::ByteBuffer& reply) {
  writing_ = true;
  transport_->StartWrite(reply);
}

void Stream::NoteUnread(
    absl::FunctionRef<std::vector<net::SlowReaders::Reading>(const net::SlowReaders::Disconnect&)>
        note) {
  if (writing_ && unread_.empty())
    unread_ = note([transport = transport_] { transport->Cancel(); });
}

void Stream::OnWriteDone(bool ok) {
  const absl::MutexLock lock(&mutex_);
  writing_ = false;
  unread_.clear();
  if (!ok && !ending_) ending_ = absl::CancelledError();
  if (ending_) {
    transport_->Finish(*ending_);
  } else {
    OnWritable();
  }
}

}  // namespace serin::config
