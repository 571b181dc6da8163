#include "config-service/protocols/serin/queued_stream.h"

namespace serin::config {

void QueuedStream::Await(const Method& method) {
  auto stream = std::make_unique<QueuedStream>(method);
  stream->context_.AsyncNotifyWhenDone(&stream->closed_);
  method.request(stream->context_, stream->wire_, &stream->arrived_);
  method.queue.Adopt(std::move(stream));
}

void QueuedStream::StartRead(grpc::ByteBuffer* message) {
  ++events_to_come_;
  wire_.Read(message, &read_);
}

void QueuedStream::StartWrite(const grpc::ByteBuffer& message) {
  ++events_to_come_;
  wire_.Write(message, &written_);
}

void QueuedStream::Finish(const grpc::Status& status) { wire_.Finish(status, &finished_); }

bool QueuedStream::Proceed(int event, bool ok) {
  if (event == kArrived) {
    if (!ok) return false;
    Await(method_);
    reactor_ = method_.start(context_, *this);
  }
  if (event == kRead) reactor_->OnReadDone(ok);
  if (event == kWritten) reactor_->OnWriteDone(ok);
  if (event == kClosed && context_.IsCancelled()) reactor_->OnCancel();
  if (--events_to_come_ > 0) return true;
  reactor_->OnDone();
  return false;
}

}  // namespace serin::config
